"""Equations 1 and 2: a token's semantic roles as a vector."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from zoo.text.sentences import Span
from zoo.text.syntax import ROLES, Analysis

PREDICATES, TAG_SIZE, ROLE_SIZE = 3, 10, 50


class Roles(NamedTuple):
    tags: Tensor
    """``[words, PREDICATES]``, for the predicates with the most arguments."""
    words: Tensor
    """``[tokens]``: the word of each."""


def roles_of(analysis: Analysis, tokens: Sequence[Span]) -> Roles:
    count = max(len(analysis.words), 1)
    richest = sorted(range(len(analysis.roles)), key=lambda row: analysis.roles[row].count(0))[:PREDICATES]
    rows = [analysis.roles[row] for row in sorted(richest)] + [[0] * count] * (PREDICATES - len(richest))
    word_ends = torch.tensor([end for _, end in analysis.words])
    token_starts = torch.tensor([start for start, _ in tokens])
    return Roles(torch.tensor(rows).T, torch.searchsorted(word_ends, token_starts, right=True).clamp(max=count - 1))


class RoleEncoder(nn.Module):
    """A BiGRU over each predicate's tags; a word's states for all predicates are joined and projected."""

    def __init__(self) -> None:
        super().__init__()
        self.tags = nn.Embedding(len(ROLES), TAG_SIZE)
        self.gru = nn.GRU(TAG_SIZE, TAG_SIZE, batch_first=True, bidirectional=True)
        self.project = nn.Linear(PREDICATES * 2 * TAG_SIZE, ROLE_SIZE)

    def forward(self, sentences: Sequence[Roles]) -> Tensor:
        """``[tokens, ROLE_SIZE]``, of all sentences end to end."""
        tags = pad_sequence([roles.tags for roles in sentences], batch_first=True).to(self.tags.weight.device)
        lengths = torch.tensor([len(roles.tags) for roles in sentences]).repeat_interleave(PREDICATES)
        packed = pack_padded_sequence(self.tags(tags.mT.flatten(0, 1)), lengths, batch_first=True, enforce_sorted=False)
        states, _ = pad_packed_sequence(self.gru(packed)[0], batch_first=True)
        words = self.project(states.unflatten(0, (-1, PREDICATES)).transpose(1, 2).flatten(2))
        return words.flatten(0, 1)[torch.cat([roles.words + i * words.size(1) for i, roles in enumerate(sentences)])]
