# The relation model as the labeller, against relations inside the parser's actions.
name: discourse_parser
data: gcdt
sweep:
  rows:
    relation model:
    relations in actions: {model.labeller: actions}
