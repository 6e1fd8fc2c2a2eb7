# Table 2 of the paper, and our own variant.
name: bsai
data: disa_zh
sweep:
  folds: 5
  rows:
    BSAI:
    BERT + ESIM: {preset: bert_esim}
    BERT: {preset: bert}
    ESIM: {preset: esim}
    plus: {preset: plus}
