# The paper's ablations and position modes, and paths dealt to the wrong clauses.
name: kag_ece
data: gui2016
trainer:
  max_epochs: 2
sweep:
  folds: 2
  rows:
    full:
    without K-edges: {model.without: k_edges}
    without S-edges: {model.without: s_edges}
    without the graph: {model.without: graph}
    shuffled paths: {model.shuffled_paths: true}
    absolute position: {model.position: absolute}
    no position: {model.position: none}
