# The paper's analyser. For its BSAI too, train `bsai --preset paper` and name that run as --model.arguments.
base: default
model:
  syntax: ltp
