# The paper's ablations.
name: local_inference
data: su_cdtb_dep
sweep:
  rows:
    full:
    without residuals: {model.inference.without: residuals}
    without self-attention: {model.inference.without: self_attention}
    without cross-attention: {model.inference.without: cross_attention}
    one layer: {model.inference.layers: 1}
