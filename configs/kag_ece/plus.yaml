# Our best variant. Its weights ship with the package.
base: default
model:
  class_path: zoo.models.kag_ece.plus.KagPlus
  encoder:
    name: auto
    layer: 9
data:
  batch_size: 64
optimizer:
  lr: 3.0e-3
  schedule: linear
  weight_decay: 0.1
  average: 1
trainer:
  max_epochs: 10
