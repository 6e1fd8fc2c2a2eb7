about:
  task: discourse_relation
  summary: The relation between two units of a text, and which is the nucleus
  corpus: su_cdtb_dep
model:
  class_path: zoo.models.local_inference.network.LocalInference
  encoder:
    name: auto
    layer: 9
data:
  batch_size: 32
  eval_batch_size: 64
optimizer:
  lr: 1.0e-3
  weight_decay: 1.0e-5
  warmup: 0.05
  schedule: linear
trainer:
  max_epochs: 3
  gradient_clip_val: 5.0
