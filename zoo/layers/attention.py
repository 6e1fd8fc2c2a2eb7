"""Attention within a sequence, and soft alignment between two."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zoo.layers.buckets import by_length
from zoo.layers.pooling import length_mask, padded


class SelfAttention(nn.Module):
    """Multi-head ``softmax(Q K^T / √d) V``, as ``nn.MultiheadAttention``, but it projects no padding."""

    def __init__(self, size: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.project = nn.Linear(size, 3 * size, bias=False)
        self.output = nn.Linear(size, size)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Packed ``[sum(lengths), size]`` to the same shape."""
        return self.output(by_length(self._attend, self.project(inputs).float(), lengths))

    def _attend(self, projections: Tensor, lengths: Tensor) -> Tensor:
        real = length_mask(lengths, int(lengths.max()))
        queries, keys, values = padded(projections, lengths).unflatten(2, (3, self.heads, -1)).permute(2, 0, 3, 1, 4)
        with torch.autocast("cpu", enabled=False):  # there, the backward pass is slower in bfloat16
            contexts = F.scaled_dot_product_attention(queries, keys, values, real[:, None, None])
        return contexts.transpose(1, 2)[real].flatten(1)


class CoAttention(nn.Module):
    """``e_ij = scale · a_i · b_j``; ``a'_i = Σ_j softmax_j(e_ij) b_j`` and ``b'_j = Σ_i softmax_i(e_ij) a_i``."""

    def __init__(self, scale: float = 1.0) -> None:
        super().__init__()
        self.scale = scale

    def forward(self, a: Tensor, a_lengths: Tensor, b: Tensor, b_lengths: Tensor) -> tuple[Tensor, Tensor]:
        """Both padded ``[batch, length, size]`` or both packed ``[sum(lengths), size]``, to ``a'`` and ``b'`` alike."""
        is_packed = a.dim() == 2
        if is_packed:
            a, b = padded(a, a_lengths), padded(b, b_lengths)
        in_a, in_b = length_mask(a_lengths, a.size(1)), length_mask(b_lengths, b.size(1))
        scores = self.scale * a @ b.mT
        aligned_a = scores.masked_fill(~in_b[:, None], -torch.inf).softmax(2) @ b
        aligned_b = scores.mT.masked_fill(~in_a[:, None], -torch.inf).softmax(2) @ a
        return (aligned_a[in_a], aligned_b[in_b]) if is_packed else (aligned_a, aligned_b)
