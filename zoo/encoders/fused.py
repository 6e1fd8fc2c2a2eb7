"""A BERT layer for inference on a CPU, on the oneDNN kernels that ``torch.compile`` would choose.

Weights are laid out for the kernel once, adapters are merged into them, and bias and GELU are applied inside
the matrix product. Compiling would give the same, after a wait that is longer than most jobs.
"""

from functools import cache
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor

from zoo.encoders.tuning import merged_weight

ONEDNN = torch.ops.mkldnn
USUAL_TOKENS = 1024


@cache
def can_fuse(dtype: torch.dtype) -> bool:
    """The kernels are for x86, not every such CPU has them in bfloat16, and torch does not promise to keep them."""
    try:
        probe = torch.zeros(1, 1, dtype=dtype)
        FusedLinear(dtype, SimpleNamespace(weight=probe, bias=probe[0]))(probe, "gelu")
    except (AttributeError, RuntimeError):
        return False
    return torch.backends.mkl.is_available()


class FusedLinear:
    """Several linear layers over one input, their outputs side by side."""

    def __init__(self, dtype: torch.dtype, *parts: Any) -> None:
        weight = torch.cat([merged_weight(part).to(dtype) for part in parts])
        self.weight = ONEDNN._reorder_linear_weight(weight, USUAL_TOKENS)
        self.bias = torch.cat([part.bias for part in parts]).to(dtype)

    def __call__(self, inputs: Tensor, activation: str = "none") -> Tensor:
        return ONEDNN._linear_pointwise(inputs, self.weight, self.bias, activation, [], "none")


class FusedLayer:
    """A snapshot of a ``transformers`` layer, with the methods of ``backbones.Layer``."""

    def __init__(self, layer: Any, dtype: torch.dtype) -> None:
        own, self.norms = layer.attention.self, (layer.attention.output.LayerNorm, layer.output.LayerNorm)
        self.projections = FusedLinear(dtype, own.query, own.key, own.value)
        self.mix, self.widen, self.narrow = (
            FusedLinear(dtype, part.dense) for part in (layer.attention.output, layer.intermediate, layer.output)
        )

    def project(self, states: Tensor) -> Tensor:
        return self.projections(states)

    def finish(self, context: Tensor, states: Tensor) -> Tensor:
        states = self.norms[0](self.mix(context).add_(states))
        return self.norms[1](self.narrow(self.widen(states, "gelu")).add_(states))
