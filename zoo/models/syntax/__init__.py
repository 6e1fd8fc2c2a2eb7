"""Syntax for the models that need it: our own tagger, and the choice among analysers."""
