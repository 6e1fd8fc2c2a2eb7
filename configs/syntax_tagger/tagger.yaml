# The tagger that bsai and grn_ordering consult. It is a part of them, not a model of `zoo list`.
name: syntax_tagger
preset: plus
model:
  class_path: zoo.models.syntax.tagger.SyntaxTagger
  encoder:
    name: auto
    layer: 9
data:
  source: up_zh
  batch_size: 8
optimizer:
  lr: 2.0e-3
  weight_decay: 0.1
  warmup: 0.05
  average: 2
trainer:
  max_epochs: 15
  gradient_clip_val: 5.0
