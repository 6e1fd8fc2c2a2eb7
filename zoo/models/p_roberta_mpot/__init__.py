"""Stance detection by prompting: the network of the paper, its baseline, and our best variant."""
