"""A pointer network that puts a set in order, with batched beam search."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zoo.layers.pooling import length_mask


@dataclass
class Items:
    """A padded batch of sets."""

    inputs: Tensor
    """``[batch, items, size]``: what the decoder reads once it has placed an item."""
    keys: Tensor
    """``[batch, items, key_size]``: what it chooses by."""
    start: Tensor
    """``[batch, size]``: its first state."""
    counts: Tensor
    follows: Tensor | None = None
    """``[batch, i, j]``: added to the score of ``j`` just after ``i``."""
    precedes: Tensor | None = None
    """``[batch, i, j]``: added to the score of ``i`` while ``j`` is still to be placed."""


class Pointer(nn.Module):
    """``score(i) = v · tanh(W h + U key_i)`` over the items not yet placed, where an LSTM ``h`` reads those placed."""

    def __init__(self, size: int, key_size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(size, size, batch_first=True)
        self.query = nn.Linear(size, size)
        self.key = nn.Linear(key_size, size, bias=False)
        self.score = nn.Linear(size, 1, bias=False)

    def forward(self, items: Items, orders: Tensor) -> Tensor:
        """``[batch]``: the log-probability of each order ``[batch, items]``, whose padding may be any item."""
        chosen = F.one_hot(orders, orders.size(1)).to(items.inputs.dtype)
        previous = F.pad(chosen[:, :-1], (0, 0, 1, 0))
        states, _ = self.lstm(previous @ items.inputs, (items.start[None], torch.zeros_like(items.start[None])))
        steps = self._step(items, self.key(items.keys), states, previous, previous.cumsum(1) > 0)
        real = length_mask(items.counts, orders.size(1))
        return steps.gather(2, orders[..., None]).squeeze(2).where(real, 0).sum(1)

    @torch.no_grad()
    def search(self, items: Items, width: int) -> tuple[Tensor, Tensor]:
        """Orders ``[batch, beam, items]``, best first, and their log-probabilities; ``-inf`` marks an empty slot."""
        batch, length, size = items.inputs.shape
        keys, rows = self.key(items.keys), torch.arange(batch, device=items.counts.device)[:, None]
        orders, totals = items.counts.new_zeros(batch, 1, 0), items.start.new_zeros(batch, 1)
        previous = items.start.new_zeros(batch, 1, length)
        placed, memory = previous.bool(), (items.start[:, None], torch.zeros_like(items.start[:, None]))
        for _ in range(length):
            states, flat = self.lstm(
                (previous @ items.inputs).view(-1, 1, size), tuple(part.reshape(1, -1, size) for part in memory)
            )
            steps = self._step(items, keys, states.view(batch, -1, size), previous, placed)
            totals, best = (totals[..., None] + steps).flatten(1).topk(min(width, steps[0].numel()))
            beams, chosen = best // length, best % length
            previous = F.one_hot(chosen, length).to(previous.dtype)
            orders = torch.cat([orders[rows, beams], chosen[..., None]], dim=2)
            placed = placed[rows, beams] | previous.bool()
            memory = (flat[0].view(batch, -1, size)[rows, beams], flat[1].view(batch, -1, size)[rows, beams])
        return orders, totals

    def _step(self, items: Items, keys: Tensor, states: Tensor, previous: Tensor, placed: Tensor) -> Tensor:
        """Log-probabilities ``[batch, states, items]``. A finished order goes on with item 0, at no cost."""
        scores = self.score((self.query(states)[:, :, None] + keys[:, None]).tanh()).squeeze(3)
        waiting = length_mask(items.counts, keys.size(1))[:, None] & ~placed
        if items.follows is not None:
            scores = scores + previous @ items.follows
        if items.precedes is not None:
            scores = scores + waiting.to(scores.dtype) @ items.precedes.mT
        allowed = torch.cat([waiting[..., :1] | ~waiting.any(2, keepdim=True), waiting[..., 1:]], dim=2)
        return scores.masked_fill(~allowed, -torch.inf).log_softmax(2)
