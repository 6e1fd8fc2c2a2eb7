# The plus network for English. Its weights ship with the package.
base: plus
about:
  corpus: semeval2016
model:
  encoder:
    name: FacebookAI/roberta-base
    top_layers: 8
    lora_rank: 12
  language: en
  lexical_share: 0.25
data:
  source: sample_en
trainer:
  max_epochs: 5
