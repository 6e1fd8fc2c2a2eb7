# Table 6 of the paper, on 128 shots.
name: p_roberta_mpot
data: {source: nlpcc2016, shots: 128}
sweep:
  seeds: 5
  rows:
    SSWV:
    bare label words: {model.verbalizer: bare}
    no calibration: {model.calibrate: false}
