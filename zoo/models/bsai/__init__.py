"""BSAI (Feng, Zhang, Feng, Wu, Sun and Qin): which of two sentences supports the other."""
