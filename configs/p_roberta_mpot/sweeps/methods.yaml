# The hand-made prompt against P-tuning and a class head, on 128 shots.
name: p_roberta_mpot
data: {source: nlpcc2016, shots: 128}
sweep:
  seeds: 5
  vary:
    preset: [default, p_tuning, fine_tuning]
