# Table 5 of the paper.
name: p_roberta_mpot
data: nlpcc2016
sweep:
  seeds: 5
  vary:
    data.shots: [128, 64, 32]
