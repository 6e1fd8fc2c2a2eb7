"""Commonsense graphs such as ConceptNet, and paths through them."""
