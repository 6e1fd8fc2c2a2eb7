# Our best variant. Its weights ship with the package.
base: default
model:
  class_path: zoo.models.discourse_parser.plus.TopDownParser
  encoder:
    name: auto
    layer: 9
optimizer:
  lr: 2.0e-3
  weight_decay: 0.05
  schedule: linear
  average: 2
trainer:
  max_epochs: 12
  gradient_clip_val: 1.0
