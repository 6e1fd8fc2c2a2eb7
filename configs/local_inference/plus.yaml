# Our best variant. Its weights ship with the package.
base: default
model:
  class_path: zoo.models.local_inference.plus.RelationPlus
  encoder:
    name: auto
    layer: 9
optimizer:
  lr: 1.0e-3
  weight_decay: 0.1
  schedule: linear
  average: 1
trainer:
  max_epochs: 5
  gradient_clip_val: 1.0
