# Tables 4 to 6 of the paper, on 128 shots.
name: p_roberta_mpot
data: {source: nlpcc2016, shots: 128}
sweep:
  seeds: 5
  rows:
    default:
    64 shots: {data.shots: 64}
    32 shots: {data.shots: 32}
    bare label words: {model.verbalizer: bare}
    P-tuning: {preset: p_tuning}
    fine-tuning: {preset: fine_tuning}
    P1: {model.template: P1}
    P2: {model.template: P2}
    P3: {model.template: P3}
    P4: {model.template: P4}
    P5: {model.template: P5}
