"""A vector for a span cut in two, from sums that make its cost independent of the span's length."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zoo.models.discourse_parser.document import BREAKS


class Table(NamedTuple):
    """Each EDU's share in a cut, by the part that it plays there: ``[edus, size]``. Sums have one more row."""

    first: Tensor
    before_cut: Tensor
    after_cut: Tensor
    last: Tensor
    left_sums: Tensor
    right_sums: Tensor
    break_sums: Tensor


class CutVectors(nn.Module):
    """Joins the four EDUs at the parts' ends, their means and the product of those, their lengths and breaks."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.parts = nn.Linear(size, 6 * size)
        self.breaks = nn.Linear(BREAKS, size, bias=False)
        self.shape = nn.Linear(4 * (1 + BREAKS), size, bias=False)
        self.mix = nn.Sequential(nn.GELU(), nn.Linear(size, size), nn.GELU())

    def table(self, edus: Tensor, breaks: Tensor) -> Table:
        """``edus`` is ``[edus, size]``, and ``breaks`` ``[edus, BREAKS]`` the kinds of break before each."""
        first, before_cut, after_cut, last, left, right = self.parts(edus).chunk(6, dim=1)
        sums = (F.pad(each.cumsum(0), (0, 0, 1, 0)) for each in (left, right, F.pad(breaks, (1, 0), value=1)))
        return Table(first, before_cut, after_cut + self.breaks(breaks), last, *sums)

    def forward(self, table: Table, starts: Tensor, cuts: Tensor, ends: Tensor) -> Tensor:
        """Three times ``[cuts]`` to ``[cuts, size]``."""
        at = F.embedding  # its backward pass is several times faster than that of indexing
        left = (at(cuts, table.left_sums) - at(starts, table.left_sums)) / (cuts - starts)[:, None]
        right = (at(ends, table.right_sums) - at(cuts, table.right_sums)) / (ends - cuts)[:, None]
        at_ends = (
            at(starts, table.first)
            + at(cuts - 1, table.before_cut)
            + at(cuts, table.after_cut)
            + at(ends - 1, table.last)
        )
        sums = table.break_sums
        inner = torch.cat([sums[cuts] - sums[starts + 1], sums[ends] - sums[cuts + 1]], dim=1)
        return self.mix(
            at_ends + left + right + left * right + self.shape(torch.cat([inner.log1p(), 2 * (inner > 0)], dim=1))
        )
