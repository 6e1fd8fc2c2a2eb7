# Our best variant. Its weights ship with the package.
base: default
model:
  class_path: zoo.models.local_inference.plus.RelationPlus
  encoder:
    name: auto
    layer: 9
    tune: lora
    top_layers: 6
    lora_rank: 16
  max_length: 24
  context: 4
optimizer:
  lr: 1.0e-3
  encoder_lr: 4.0e-4
  weight_decay: 0.1
  schedule: linear
  average: 1
trainer:
  max_epochs: 3
  gradient_clip_val: 1.0
