# Relation and nuclearity learned together, and each alone.
name: local_inference
data: gcdt
sweep:
  rows:
    joint:
    relation alone: {model.alone: relation}
    nuclearity alone: {model.alone: nuclearity, monitor: nuclearity_macro_f1}
