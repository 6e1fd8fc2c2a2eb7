# Our variant that leans least on position. Its weights ship with the package.
base: default
model:
  class_path: zoo.models.kag_ece.plus.KagPlus
  encoder:
    name: auto
    layer: 9
data:
  batch_size: 16
optimizer:
  lr: 1.5e-3
  weight_decay: 0.1
  average: 1
trainer:
  max_epochs: 4
