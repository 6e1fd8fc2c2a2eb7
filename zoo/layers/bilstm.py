"""A bidirectional LSTM over sequences of different lengths."""

from contextlib import nullcontext

import torch
from torch import Tensor, nn

from zoo.layers.buckets import by_length
from zoo.layers.pooling import length_mask


class BiLSTM(nn.Module):
    """``[LSTM(x); reverse(LSTM(reverse(x)))]``, each sequence reversed within its own length.

    Padding then trails in both directions and touches no real state. That equals an ``nn.LSTM`` on a
    ``PackedSequence`` but keeps the CPU's fused kernel, which packing gives up.
    """

    def __init__(self, input_size: int, output_size: int) -> None:
        super().__init__()
        if output_size % 2:
            raise ValueError(f"a BiLSTM's size must be even, not {output_size}")
        self.rightward = nn.LSTM(input_size, output_size // 2, batch_first=True)
        self.leftward = nn.LSTM(input_size, output_size // 2, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        """Padded ``[batch, length, input_size]`` or packed ``[sum(lengths), input_size]``, to the same layout."""
        if inputs.dim() == 3:
            mask = length_mask(lengths, inputs.size(1))
            states = self(inputs[mask], lengths)
            return states.new_zeros(*mask.shape, states.size(1)).index_put((mask,), states)
        # In bfloat16, a CPU's backward pass takes up to twice as long; a GPU would run in float16 and lose gradients.
        may_halve = inputs.is_cpu and not torch.is_grad_enabled() and torch.cpu.get_capabilities().get("avx512_bf16")
        with nullcontext() if may_halve else torch.autocast(inputs.device.type, enabled=False):
            return by_length(self._both_ways, inputs.to(next(self.parameters()).dtype), lengths)

    def _both_ways(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        longest = int(lengths.max())
        owners, positions = length_mask(lengths, longest).nonzero(as_tuple=True)
        halves = []
        for lstm, steps in ((self.rightward, positions), (self.leftward, lengths[owners] - 1 - positions)):
            slots = owners * longest + steps
            padded = inputs.new_zeros(len(lengths) * longest, inputs.size(1)).index_copy(0, slots, inputs)
            states, _ = lstm(padded.view(len(lengths), longest, -1))
            halves.append(states.flatten(0, 1).index_select(0, slots))
        return torch.cat(halves, dim=1)
