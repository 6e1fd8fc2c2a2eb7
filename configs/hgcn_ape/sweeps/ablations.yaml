# Table 3 of the paper.
name: hgcn_ape
data: rr_small
sweep:
  seeds: 5
  rows:
    full:
    without v2v: {model.without: v2v}
    without b2b: {model.without: b2b}
    without v2b: {model.without: v2b}
    without b2v: {model.without: b2v}
    without RoPE: {model.rope: false}
