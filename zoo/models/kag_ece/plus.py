"""Our sturdier variant: clauses compete to be the cause, and training moves them so that position says less."""

import random
from collections.abc import Sequence
from statistics import NormalDist

import torch
from torch import Tensor, nn

from zoo.encoders import EncoderSettings, read_passages
from zoo.layers.bilstm import BiLSTM
from zoo.layers.pooling import AttentionPooling, length_mask, mean_and_ends, padded, positions_in, starts_of
from zoo.models.kag_ece.base import CauseNetwork, Example, Output
from zoo.models.kag_ece.knowledge import Knowledge
from zoo.models.kag_ece.swap import swap
from zoo.records import EmotionCause
from zoo.text.language import Language

FARTHEST = 6
USUAL_OFFSETS = NormalDist(-1, 1.5)
# The least share of the softmax at which a second clause counts as a cause.
SECOND_CAUSE = 0.4


class KagPlus(CauseNetwork):
    """It needs no graph. Where one is at hand, it shows the paths, weighted by shortness; they change no answer.

    Args:
        encoder: The encoder.
        language: The language of the texts; by default, that of the training data.
        graph: conceptnet_en, conceptnet_zh, conceptnet_full, sample, a file of triples, or none.
        translations: gui2016, or a file of words with their concepts. With no graph named, Chinese takes gui2016.
        swaps: Train on this many copies of each text too, each with two clauses swapped.
        members: The number of scorers that vote.
        size: The size of a clause vector.
        dropout: On the encoder's states and the clause vectors.
    """

    threshold = SECOND_CAUSE

    def __init__(
        self,
        encoder: EncoderSettings,
        language: Language | None = None,
        graph: str | None = None,
        translations: str | None = None,
        swaps: int = 1,
        members: int = 3,
        size: int = 128,
        dropout: float = 0.3,
    ) -> None:
        super().__init__(encoder, language, Knowledge(graph, translations, optional=True))
        self.swaps = swaps
        self.members = nn.ModuleList(ClauseScorer(self.encoder.size, size, dropout) for _ in range(members))

    def augment(self, records: Sequence[EmotionCause], chance: random.Random) -> list[EmotionCause]:
        """The copies are the same for every seed and fold, which can then share their encoding."""
        return [swap(record, USUAL_OFFSETS, seed=copy + 1) for record in records for copy in range(self.swaps)]

    def forward(self, examples: Sequence[Example]) -> Output:
        counts, emotions = self.layout(examples)
        states, lengths = read_passages(self.encoder, [example.passage for example in examples])
        clauses = mean_and_ends(states, lengths)
        scores = torch.stack([member(states, lengths, clauses, counts, emotions) for member in self.members], dim=1)
        logits = padded(scores, counts, -torch.inf).log_softmax(1)[length_mask(counts, int(counts.max()))]
        chances = logits.exp().mean(1)
        shortness = [[1 / len(path) for path in paths] for example in examples for paths in example.paths]
        return Output(logits, chances, chances, torch.tensor([each / sum(row) for row in shortness for each in row]))

    def loss(self, output: Output, records: Sequence[EmotionCause]) -> Tensor:
        return -(self.causes(records) @ output.logits).mean() / len(records)


class ClauseScorer(nn.Module):
    """A BiLSTM over clauses, each beside the emotion clause."""

    def __init__(self, encoder_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.dropout = nn.Dropout(dropout)
        self.pool = AttentionPooling(encoder_size)
        self.clause = nn.Linear(4 * encoder_size, size)
        self.positions = nn.Embedding(2 * FARTHEST + 1, size)
        nn.init.normal_(self.positions.weight, std=0.2)
        self.lstm = BiLSTM(2 * size, size)
        self.score = nn.Sequential(nn.Linear(4 * size, size), nn.GELU(), nn.Linear(size, 1, bias=False))

    def forward(self, states: Tensor, lengths: Tensor, pooled: Tensor, counts: Tensor, emotions: Tensor) -> Tensor:
        """Token states ``[tokens, encoder_size]`` and their pooled clauses to a score per clause."""
        clauses = self.clause(self.dropout(torch.cat([pooled, self.pool(states, lengths)], dim=1)))
        emotion = clauses[(starts_of(counts) + emotions).repeat_interleave(counts)]
        offsets = (positions_in(counts) - emotions.repeat_interleave(counts)).clamp(-FARTHEST, FARTHEST)
        inputs = torch.cat([clauses + self.positions(offsets + FARTHEST), clauses * emotion], dim=1)
        in_context = self.lstm(self.dropout(inputs), counts)
        return self.score(self.dropout(torch.cat([in_context, inputs, emotion], dim=1))).squeeze(1)
