"""A table with a cell for each pair of positions in two sequences."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn


class PairTable(nn.Module):
    """``T_ij = ReLU(W [row_i; column_j] + b)``, computed as one projection per side and a sum."""

    def __init__(self, input_size: int, output_size: int) -> None:
        super().__init__()
        self.row = nn.Linear(input_size, output_size)
        self.column = nn.Linear(input_size, output_size, bias=False)

    def forward(self, rows: Tensor, columns: Tensor) -> Tensor:
        """``[..., m, input_size]`` and ``[..., n, input_size]`` to ``[..., m, n, output_size]``."""
        return (self.row(rows).unsqueeze(-2) + self.column(columns).unsqueeze(-3)).relu_()


def span_members(spans: Sequence[tuple[int, int]], length: int, device: torch.device | None = None) -> Tensor:
    """``[spans, length]``: 1 where the position lies in the span."""
    bounds = torch.tensor(spans, dtype=torch.long, device=device).view(-1, 2)
    positions = torch.arange(length, device=device)
    return ((bounds[:, :1] <= positions) & (positions < bounds[:, 1:])).float()


def block_means(table: Tensor, rows: Sequence[tuple[int, int]], columns: Sequence[tuple[int, int]]) -> Tensor:
    """The mean cell of each block: ``[m, n, size]`` to ``[len(rows), len(columns), size]``."""
    in_row = span_members(rows, table.size(0), table.device)
    in_column = span_members(columns, table.size(1), table.device)
    sums = in_column @ torch.tensordot(in_row, table, dims=1)
    return sums / (in_row.sum(1)[:, None] * in_column.sum(1))[..., None]
