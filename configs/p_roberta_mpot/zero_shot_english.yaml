# No training.
base: english
about:
  untrained: true
model:
  encoder:
    tune: frozen
  template: P4
  calibrate: true
