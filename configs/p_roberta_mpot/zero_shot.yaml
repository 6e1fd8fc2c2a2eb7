# No training. The template and the offset were chosen on NLPCC's validation split.
base: default
about:
  untrained: true
model:
  encoder:
    tune: frozen
  template: "{text}。所以我{mask}{target}。"
  calibrate: true
  none_offset: -1.0
