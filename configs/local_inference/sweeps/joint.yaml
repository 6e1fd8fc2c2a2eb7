# Relation and nuclearity learned together, and each alone. The network is cut down to suit two cores.
name: local_inference
data: gcdt
model:
  encoder: {max_tokens: 128}
  inference: {layers: 1, max_length: 24}
trainer:
  max_epochs: 2
sweep:
  rows:
    joint:
    relation alone: {model.alone: relation}
    nuclearity alone: {model.alone: nuclearity, monitor: nuclearity_macro_f1}
