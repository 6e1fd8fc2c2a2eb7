# Table 4 of the paper, on 128 shots.
name: p_roberta_mpot
data: {source: nlpcc2016, shots: 128}
sweep:
  seeds: 5
  vary:
    model.template: [P6, P1, P2, P3, P4, P5]
