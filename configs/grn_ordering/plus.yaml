# Our best variant. Its weights ship with the package.
base: default
model:
  class_path: zoo.models.grn_ordering.plus.OrderingPlus
  encoder:
    name: auto
    layer: 9
optimizer:
  lr: 8.0e-4
  schedule: linear
  average: 2
trainer:
  max_epochs: 8
  gradient_clip_val: 1.0
