"""Deciding once per pair of spans, in place of the paper's vote over cells."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from zoo.layers.pair_table import PairTable, block_means, span_members
from zoo.models.hgcn_ape.similarity import SPAN_FEATURES
from zoo.text.sentences import Span

# A quotation or a heading just before a reply's argument often names the point that it answers.
LEAD_IN_SENTENCES = 3


class Rivals(nn.Module):
    """``x + ReLU(conv3x3(x) + W rowmax(x) + U columnmax(x))``: a cell weighed against its neighbours and rivals."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.neighbours = nn.Linear(9 * size, size)
        self.row = nn.Linear(size, size, bias=False)
        self.column = nn.Linear(size, size, bias=False)

    def forward(self, table: Tensor) -> Tensor:
        """``[m, n, size]`` to the same shape."""
        # A matrix product over windows: convolution kernels are compiled anew for every shape of table.
        m, n, _ = table.shape
        padded = nn.functional.pad(table, (0, 0, 1, 1, 1, 1))
        windows = torch.cat([padded[i : i + m, j : j + n] for i in range(3) for j in range(3)], dim=2)
        rivals = self.row(table.amax(1, keepdim=True)) + self.column(table.amax(0, keepdim=True))
        return table + (self.neighbours(windows) + rivals).relu()


class SpanMatcher(nn.Module):
    def __init__(self, node_size: int, cell_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.blocks = nn.Linear(3 * cell_size + SPAN_FEATURES, size)
        self.spans = PairTable(2 * node_size, size)
        self.dropout = nn.Dropout(dropout)
        self.compare = nn.Sequential(
            nn.LayerNorm(size), Rivals(size), nn.Dropout(dropout), Rivals(size), nn.Linear(size, 1)
        )

    def forward(
        self, nodes: Tensor, table: Tensor, given: Tensor, review: Sequence[Span], reply: Sequence[Span]
    ) -> Tensor:
        """Nodes ``[m + n, node_size]`` and table ``[m, n, cell_size]`` to logits ``[len(review), len(reply)]``.

        ``given`` is ``Similarity.of_spans``.
        """
        previous_ends = [0, *(end for _, end in reply)]
        openings = [(start, start + 1) for start, _ in reply]
        lead_ins = [
            (max(end, start - LEAD_IN_SENTENCES), start + 1)
            for end, (start, _) in zip(previous_ends, reply, strict=False)
        ]
        blocks = block_means(table, review, [*reply, *openings, *lead_ins]).split(len(reply), dim=1)
        m = len(table)
        own = self.spans(self.dropout(_summaries(nodes[:m], review)), self.dropout(_summaries(nodes[m:], reply)))
        return self.compare(self.blocks(torch.cat([*blocks, given], dim=2)) + own).squeeze(2)


def _summaries(nodes: Tensor, spans: Sequence[Span]) -> Tensor:
    """``[spans, 2 * size]``: each span's first node and its mean."""
    members = span_members(spans, len(nodes), nodes.device)
    return torch.cat([nodes[[start for start, _ in spans]], members @ nodes / members.sum(1, keepdim=True)], dim=1)
