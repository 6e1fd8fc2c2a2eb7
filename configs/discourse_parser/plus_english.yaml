# The plus network for English. Its weights ship with the package.
base: plus
about:
  corpus: gum_open
data:
  source: sample_en
trainer:
  max_epochs: 10
