"""Argument pairs in reviews and replies: the network of the paper, and our best variant."""
