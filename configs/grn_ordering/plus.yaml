# Our best variant. Its weights ship with the package.
base: default
model:
  class_path: zoo.models.grn_ordering.plus.OrderingPlus
  encoder:
    name: auto
    tune: lora
    top_layers: 3
    lora_rank: 16
optimizer:
  lr: 5.0e-4
  encoder_lr: 8.0e-4
  weight_decay: 0.01
  schedule: linear
  average: 0.5
trainer:
  max_epochs: 2
  gradient_clip_val: 1.0
