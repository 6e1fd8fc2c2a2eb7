base: default
about:
  corpus: semeval2016
model:
  encoder:
    name: FacebookAI/roberta-base
    top_layers: 8
  language: en
data:
  source: sample_en
optimizer:
  encoder_lr: 6.0e-5
trainer:
  max_epochs: 4
