"""Rotary position embedding (Su et al., 2021)."""

import torch
from torch import Tensor


def rope(states: Tensor, base: float = 10_000.0) -> Tensor:
    """Turn each pair of features ``(2k, 2k + 1)`` at position ``p`` by the angle ``p / base^(2k / size)``.

    ``[..., length, size]`` to the same shape; the size is even.
    """
    length, size = states.shape[-2:]
    frequencies = base ** (-torch.arange(0, size, 2, device=states.device) / size)
    angles = torch.arange(length, device=states.device)[:, None] * frequencies
    pairs = torch.view_as_complex(states.float().unflatten(-1, (-1, 2)).contiguous())
    return torch.view_as_real(pairs * torch.polar(torch.ones_like(angles), angles)).flatten(-2).to(states.dtype)
