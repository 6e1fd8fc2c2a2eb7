# Table 4 of the paper.
name: grn_ordering
data: acea_zh
trainer:
  max_epochs: 1
sweep:
  rows:
    both, threshold 0.5:
    both, threshold 0.3: {model.threshold: 0.3}
    both, threshold 0.7: {model.threshold: 0.7}
    entities (SE-Graph): {model.graph: entities}
    arguments (SA-Graph): {model.graph: arguments}
    fully connected: {model.graph: full}
