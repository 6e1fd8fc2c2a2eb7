"""Layers on plain tensors. Each is imported on first use, since torch-geometric alone takes seconds."""

from importlib import import_module
from typing import Any

_MODULES = {
    "AttentionPooling": "pooling",
    "max_pool": "pooling",
    "mean_pool": "pooling",
    "mean_and_ends": "pooling",
    "BiLSTM": "bilstm",
    "CRF": "crf",
    "BioTagger": "bio",
    "rope": "rotary",
    "PairTable": "pair_table",
    "block_means": "pair_table",
    "RelationalGraphConv": "graph",
    "GraphRecurrentNetwork": "grn",
    "SelfAttention": "attention",
    "CoAttention": "attention",
    "Pointer": "pointer",
    "Items": "pointer",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"zoo.layers has no layer '{name}'")
    return getattr(import_module(f"zoo.layers.{_MODULES[name]}"), name)
