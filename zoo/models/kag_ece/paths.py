"""Step 5: a vector for each path."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from zoo.encoders import Encoder
from zoo.layers.bilstm import BiLSTM
from zoo.layers.pooling import AttentionPooling, mean_pool
from zoo.text.knowledge.paths import WordPath
from zoo.text.knowledge.triples import RELATIONS

START, UNKNOWN = 0, 1
STEPS = {step.lower(): i for i, step in enumerate((f for name in RELATIONS for f in (f"{name}→", f"←{name}")), 2)}


class PathInputs(NamedTuple):
    pieces: Tensor
    """The encoder's ids of all concepts, end to end."""
    concept_lengths: Tensor
    steps: Tensor
    """``[concepts]``: the relation that leads to each."""
    path_lengths: Tensor
    """``[paths]``: their concepts."""
    paths_per_clause: Tensor


def path_inputs(encoder: Encoder, clauses: Sequence[Sequence[WordPath]]) -> PathInputs:
    paths = [path for its_paths in clauses for path in its_paths]
    concepts = [pieces.ids for pieces in encoder.split([name for path in paths for name in path[::2]])]
    steps = [step for path in paths for step in (START, *(STEPS.get(name.lower(), UNKNOWN) for name in path[1::2]))]
    columns = (
        [piece for pieces in concepts for piece in pieces],
        [len(pieces) for pieces in concepts],
        steps,
        [len(path[::2]) for path in paths],
        [len(its_paths) for its_paths in clauses],
    )
    return PathInputs(*(torch.tensor(column, dtype=torch.long) for column in columns))


class PathEncoder(nn.Module):
    """A BiLSTM with attention over each path's relations and concepts. A concept is the mean of its word vectors."""

    def __init__(self, encoder_size: int, word_size: int, size: int) -> None:
        super().__init__()
        self.concepts = nn.Sequential(nn.LayerNorm(encoder_size), nn.Linear(encoder_size, word_size))
        self.steps = nn.Embedding(len(STEPS) + 2, word_size)
        self.lstm = BiLSTM(word_size, size)
        self.pool = AttentionPooling(size)

    def forward(self, encoder: Encoder, inputs: PathInputs) -> Tensor:
        """``[paths, size]``."""
        concepts = self.concepts(mean_pool(encoder.word_vectors(inputs.pieces).float(), inputs.concept_lengths))
        words, lengths = torch.stack([self.steps(inputs.steps), concepts], dim=1).flatten(0, 1), 2 * inputs.path_lengths
        return self.pool(self.lstm(words, lengths), lengths)
