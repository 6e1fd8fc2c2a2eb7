"""Which tokens open an EDU. Cutting at punctuation alone would miss two boundaries in five of GCDT."""

import torch
from torch import Tensor, nn

from zoo.layers.bilstm import BiLSTM

SIZE = 128


class Segmenter(nn.Module):
    """A BiLSTM, and an MLP over each token beside the one before it."""

    def __init__(self, input_size: int, dropout: float) -> None:
        super().__init__()
        self.feature_dropout, self.dropout = nn.Dropout1d(0.2), nn.Dropout(dropout)
        self.project = nn.Linear(input_size, SIZE)
        self.lstm = BiLSTM(SIZE, SIZE)
        self.tag = nn.Sequential(nn.Linear(3 * SIZE, SIZE), nn.GELU(), nn.Linear(SIZE, 1))

    def forward(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        """Packed ``[tokens, input_size]`` to logits ``[tokens]``. That of a text's first token means nothing."""
        own = self.dropout(self.project(self.feature_dropout(tokens.T).T))
        own = own + self.dropout(self.lstm(own, lengths))
        before = own.roll(1, dims=0)
        return self.tag(torch.cat([before, own, before * own], dim=1)).squeeze(1)
