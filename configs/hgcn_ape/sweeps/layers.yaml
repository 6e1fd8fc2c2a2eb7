# Table 4 of the paper. The paper's own value comes first, as the row that the others are measured against.
name: hgcn_ape
data: rr_small
sweep:
  seeds: 5
  vary:
    model.layers: [3, 1, 2, 4, 5]
