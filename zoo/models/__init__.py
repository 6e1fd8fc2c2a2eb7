"""The networks, a package per paper."""
