"""Scores as counts that add up over records, and pure functions from counts to figures."""
