"""Padding little, where a computation needs padded sequences."""

from collections.abc import Callable

import torch
from torch import Tensor

# Fewer padded positions than this cost less than a second call.
SMALL_PADDING = 200


def by_length(compute: Callable[[Tensor, Tensor], Tensor], inputs: Tensor, lengths: Tensor) -> Tensor:
    """``compute(inputs, lengths)`` on packed sequences; on a CPU, on the short ones and the long ones apart."""
    if not inputs.is_cpu or len(lengths) * int(lengths.max()) <= 1.3 * len(inputs) + SMALL_PADDING:
        return compute(inputs, lengths)
    is_long = lengths > (lengths.max() * lengths.float().mean()).sqrt()
    order = is_long.repeat_interleave(lengths).argsort(stable=True)
    sizes = lengths[~is_long], lengths[is_long]
    parts = inputs.index_select(0, order).split([int(size.sum()) for size in sizes])
    outputs = [by_length(compute, *part) for part in zip(parts, sizes, strict=True)]
    return torch.cat(outputs).index_select(0, order.argsort())
