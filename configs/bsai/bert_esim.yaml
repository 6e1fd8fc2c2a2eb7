# A baseline of the paper: BSAI without roles.
base: default
model:
  syntax: plain
