"""Our best parser: it splits spans from the top down, and learns to split wrong spans well too."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zoo.encoders import EncoderSettings
from zoo.layers.bilstm import BiLSTM
from zoo.layers.pooling import padded, span_positions, starts_of
from zoo.models.discourse_parser.base import Output, Parser, labelled
from zoo.models.discourse_parser.cuts import CutVectors, Table
from zoo.models.discourse_parser.document import BREAKS
from zoo.models.local_inference.heads import Granularity, Label, LabelHeads
from zoo.records.discourse_tree import Node
from zoo.text.language import Language

# So often, training hides the paragraphs, as users' text may have none.
NO_PARAGRAPHS = 0.15
# A span of more EDUs is cut in its middle half. Peeling a long list one by one would take quadratic time.
WIDEST = 512


class TopDownParser(Parser):
    """Scores each way to cut a span by the two parts that it would give.

    Args:
        encoder: The encoder.
        language: The language of the texts; by default, that of the training data.
        granularity: Learn the classes of relations, or the relations as the data name them.
        labels: The pairs of relation and nuclearity; by default, those of the training data.
        size: The size of an EDU's vector.
        dropout: On EDU vectors and in the MLPs.
    """

    def __init__(
        self,
        encoder: EncoderSettings,
        language: Language | None = None,
        granularity: Granularity = "coarse",
        labels: list[Label] | None = None,
        size: int = 192,
        dropout: float = 0.3,
    ) -> None:
        super().__init__(encoder, language, granularity, size, dropout)
        self.lstm = BiLSTM(size, size)
        self.for_splits, self.for_labels = CutVectors(size), CutVectors(size)
        self.split = nn.Linear(size, 1, bias=False)
        self.heads = LabelHeads(size, labels or [], granularity)

    def tree_loss(self, output: Output, trees: list[list[Node]]) -> Tensor:
        if self.training and torch.rand(()) < NO_PARAGRAPHS:
            cues = torch.cat([replace(edus, paragraph_starts=[]).cues() for edus in output.edus])
            output = replace(output, cues=cues.to(self.device))
        nodes = [node for tree in trees for node in tree]
        gold = torch.tensor([(node.start, node.split, node.end) for node in nodes], device=self.device)
        split_table, label_table = self._tables(output)
        # In any span, the best cut is that of the largest gold node which is cut inside it.
        heights = gold.new_zeros(len(output.lengths)).index_put((gold[:, 1],), gold[:, 2] - gold[:, 0])
        starts, ends = gold[:, 0], gold[:, 2]
        if self.training:
            starts, ends = (
                torch.cat(both) for both in zip((starts, ends), _random_spans(gold, output.counts), strict=True)
            )
        best = padded(heights[span_positions(starts + 1, ends - starts - 1)], ends - starts - 1).argmax(1)
        splits = F.cross_entropy(self._splits(split_table, starts, ends), best)
        return splits + self.heads.loss(self.heads(self.dropout(self.for_labels(label_table, *gold.T))), nodes)

    def parse(self, output: Output) -> list[tuple[Node, float]]:
        """All spans of one depth are cut at once."""
        split_table, label_table = self._tables(output)
        starts, ends, levels = starts_of(output.counts), output.counts.cumsum(0), []
        while (is_wide := ends - starts > 1).any():
            starts, ends = starts[is_wide], ends[is_wide]
            margins = (ends - starts > WIDEST) * (ends - starts) // 4
            splits = starts + 1 + margins + self._splits(split_table, starts, ends, margins).argmax(1)
            levels.append(torch.stack([starts, splits, ends], dim=1))
            starts, ends = torch.cat([starts, splits]), torch.cat([splits, ends])
        spans = torch.cat(levels)
        return labelled(spans.tolist(), self.heads.decode(self.heads(self.for_labels(label_table, *spans.T))))

    def _tables(self, output: Output) -> list[Table]:
        edus = self.edu_vectors(output)
        edus = self.dropout(edus + self.lstm(self.dropout(edus), output.counts))
        return [vectors.table(edus, output.cues[:, :BREAKS]) for vectors in (self.for_splits, self.for_labels)]

    def _splits(self, table: Table, starts: Tensor, ends: Tensor, margins: Tensor | int = 0) -> Tensor:
        """``[spans, cuts]``, padded: the logit of each cut outside the margins, from the leftmost."""
        cuts = ends - starts - 1 - 2 * margins
        places = span_positions(starts + 1 + margins, cuts)
        vectors = self.for_splits(table, starts.repeat_interleave(cuts), places, ends.repeat_interleave(cuts))
        return padded(self.split(vectors).squeeze(1), cuts, -torch.inf)


def _random_spans(gold: Tensor, counts: Tensor) -> tuple[Tensor, Tensor]:
    """One around each gold cut, inside its text, and reaching about as far as the node does."""
    text = torch.repeat_interleave(counts)[gold[:, 1]]
    reach = (torch.rand(2, len(gold), device=gold.device) * (gold[:, 2] - gold[:, 0] + 2)).long() + 1
    starts, ends = gold[:, 1] - reach[0], gold[:, 1] + reach[1]
    return starts.maximum(starts_of(counts)[text]), ends.minimum(counts.cumsum(0)[text])
