about:
  task: discourse_tree
  summary: A labelled discourse tree over raw text
  corpus: gcdt
model:
  class_path: zoo.models.discourse_parser.network.TransitionParser
  encoder:
    name: auto
    layer: 9
  inference:
    max_length: 24
data:
  batch_size: 1
  variants: [raw_text]
optimizer:
  lr: 1.0e-3
  warmup: 0.05
trainer:
  max_epochs: 6
  gradient_clip_val: 5.0
