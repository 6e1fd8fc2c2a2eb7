"""A linear-chain conditional random field with no loop over positions."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from zoo.layers.pooling import length_mask

# Stands for log 0. It is finite, because the gradient of logsumexp over nothing but -inf is NaN.
IMPOSSIBLE = -1e30
Reduce = Callable[[Tensor, int], Tensor]


class CRF(nn.Module):
    """``score(y) = start[y_0] + Σ emission[t, y_t] + Σ transition[y_t-1, y_t] + end[y_last]``.

    Each position is a matrix of scores from tag to tag, and a path is their product in the log or the max
    semiring. Products associate, so doubling finds every prefix in ``log2(length)`` steps. The work grows with
    the cube of the number of tags, which suits small tag sets.

    Emissions are ``[batch, length, tags]``, tags ``[batch, length]`` and lengths ``[batch]``, each at least 1.

    Args:
        tags: The number of tags.
        allowed: ``[tags, tags]``, false where the second tag may not follow the first.
        allowed_first: ``[tags]``, false for tags that may not open a sequence.
    """

    allowed: Tensor
    allowed_first: Tensor

    def __init__(self, tags: int, allowed: Tensor | None = None, allowed_first: Tensor | None = None) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.zeros(tags))
        self.transition = nn.Parameter(torch.zeros(tags, tags))
        self.end = nn.Parameter(torch.zeros(tags))
        anything = torch.ones(tags, tags, dtype=torch.bool)
        self.register_buffer("allowed", anything if allowed is None else allowed, persistent=False)
        self.register_buffer("allowed_first", anything[0] if allowed_first is None else allowed_first, persistent=False)

    def loss(self, emissions: Tensor, tags: Tensor, lengths: Tensor) -> Tensor:
        """``[batch]``: the negative log-likelihood of each sequence."""
        steps = self.steps(emissions, lengths)
        real = length_mask(lengths, tags.size(1))
        last = tags.gather(1, lengths[:, None] - 1)
        tags = torch.where(real, tags, last)
        moves = tags.roll(1, dims=1) * len(self.end) + tags
        gold = steps.flatten(2).gather(2, moves[..., None]).sum((1, 2)) + self.end[last[:, 0]]
        return (_whole_product(steps)[:, 0] + self.end).logsumexp(1) - gold

    @torch.no_grad()
    def decode(self, emissions: Tensor, lengths: Tensor) -> Tensor:
        """``[batch, length]``: the best legal tags. Padding repeats the last one."""
        steps = self.steps(emissions, lengths)
        best = _prefix_products(steps, torch.amax)[:, :, 0]
        # back[t] maps the tag at t + 1 to the best tag at t; composing them by doubling follows all pointers at once.
        last = (best[:, -1:] + self.end).argmax(2, keepdim=True).expand(-1, -1, len(self.end))
        back = torch.cat([(best[:, :-1, :, None] + steps[:, 1:]).argmax(2), last], dim=1)
        reach = 1
        while reach < back.size(1):
            back = torch.cat([back[:, :-reach].gather(2, back[:, reach:]), back[:, -reach:]], dim=1)
            reach *= 2
        return back[:, :, 0]

    def forward_backward(self, steps: Tensor) -> tuple[Tensor, Tensor]:
        """Log-sums ``[batch, length, tags]`` over all paths up to and including each tag, and over all after it."""
        before = _prefix_products(steps, torch.logsumexp)[:, :, 0]
        closing = self.end[:, None].expand_as(steps[:, :1])
        onward = torch.cat([steps[:, 1:], closing], dim=1)
        return before, _prefix_products(onward.flip(1).mT, torch.logsumexp).flip(1)[:, :, 0]

    def steps(self, emissions: Tensor, lengths: Tensor) -> Tensor:
        """``[batch, length, from, to]``. The first step ignores ``from``; padding is the identity."""
        emissions = emissions.to(self.start.dtype)
        first = (self.start + emissions[:, :1, None]).masked_fill(~self.allowed_first, IMPOSSIBLE)
        later = (self.transition + emissions[:, 1:, None]).masked_fill(~self.allowed, IMPOSSIBLE)
        steps = torch.cat([first.expand(-1, -1, len(self.end), -1), later], dim=1)
        identity = torch.full_like(self.transition, IMPOSSIBLE).fill_diagonal_(0)
        return torch.where(length_mask(lengths, steps.size(1))[..., None, None], steps, identity)


def _multiply(left: Tensor, right: Tensor, reduce: Reduce) -> Tensor:
    return reduce(left[..., :, :, None] + right[..., None, :, :], -2)


def _prefix_products(steps: Tensor, reduce: Reduce) -> Tensor:
    reach = 1
    while reach < steps.size(1):
        steps = torch.cat([steps[:, :reach], _multiply(steps[:, :-reach], steps[:, reach:], reduce)], dim=1)
        reach *= 2
    return steps


def _whole_product(steps: Tensor) -> Tensor:
    """The last of the prefix products alone, by halving."""
    while (length := steps.size(1)) > 1:
        halved = _multiply(steps[:, : length - 1 : 2], steps[:, 1::2], torch.logsumexp)
        steps = torch.cat([halved, steps[:, -1:]], dim=1) if length % 2 else halved
    return steps[:, 0]
