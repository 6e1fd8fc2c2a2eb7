# No training. The template and the offset were chosen on SemEval's validation split.
base: english
about:
  untrained: true
model:
  encoder:
    tune: frozen
  template: P4
  calibrate: true
