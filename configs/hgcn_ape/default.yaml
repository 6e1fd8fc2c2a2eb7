about:
  task: argument_pairs
  summary: Arguments in a review and its reply, and which answers which
  corpus: rr_small
model:
  class_path: zoo.models.hgcn_ape.network.HgcnApe
  encoder:
    name: google-bert/bert-base-uncased
    max_tokens: 200
  min_shared_words: 2
  cell_reduction: sum
data:
  batch_size: 1
optimizer:
  lr: 7.0e-4
trainer:
  max_epochs: 12
  gradient_clip_val: 1.0
