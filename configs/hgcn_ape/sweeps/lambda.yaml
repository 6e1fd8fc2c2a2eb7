# Figure 3 of the paper. The paper's own value comes first, as the row that the others are measured against.
name: hgcn_ape
data: rr_small
sweep:
  seeds: 5
  vary:
    model.tagging_weight: [0.5, 0.1, 0.3, 0.7, 0.9]
