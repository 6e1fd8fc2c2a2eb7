# Learned vectors replace the template's words, and the encoder stays frozen.
base: default
model:
  encoder:
    tune: frozen
  p_tuning: true
optimizer:
  lr: 2.0e-3
