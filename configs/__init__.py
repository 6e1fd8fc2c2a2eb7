"""Presets, sweep files and shipped weights; installed as ``zoo.configs``."""
