base: default
about:
  corpus: semeval2016
model:
  encoder:
    name: FacebookAI/roberta-base
  language: en
data:
  source: sample_en
