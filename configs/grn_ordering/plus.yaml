# Our best variant. Its weights ship with the package.
base: default
model:
  class_path: zoo.models.grn_ordering.plus.OrderingPlus
  encoder:
    name: auto
    layer: 9
optimizer:
  lr: 5.0e-4
  weight_decay: 0.01
  schedule: linear
  average: 0.5
trainer:
  max_epochs: 4
  gradient_clip_val: 1.0
