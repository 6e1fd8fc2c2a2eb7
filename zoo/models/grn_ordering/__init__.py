"""Sentence ordering on a graph of entities and arguments (Feng, Zhang, Feng, Wu, Sun and Qin)."""
