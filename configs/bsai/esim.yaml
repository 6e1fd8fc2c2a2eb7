# A baseline of the paper: ESIM on vectors with no context. These are BERT's input; --model.encoder takes a word2vec file.
base: bert_esim
model:
  encoder:
    layer: 0
