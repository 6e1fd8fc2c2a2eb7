# A baseline of the paper: BERT on the joined pair.
base: default
model:
  class_path: zoo.models.bsai.joined.JoinedPair
  encoder:
    name: auto
    tune: top
    top_layers: 4
    max_tokens: 203
optimizer:
  encoder_lr: 1.0e-4
