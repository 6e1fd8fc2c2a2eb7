"""Every layer is tuned, as in the paper, and sentences are padded to its length of 100. Role features are zeros."""

import torch
from torch import nn

from plain.parts import Bert, BiLstm, Plain, any_class_loss, attend, mean_and_max


class PlainBsai(Plain):
    def __init__(self):
        super().__init__()
        self.bert = Bert(tuned=True, padding="max_length")
        self.context, self.composition = BiLstm(768 + 50, 600), BiLstm(4 * 600, 600)
        self.mlp = nn.Sequential(nn.Linear(4 * 600, 300), nn.ELU(), nn.Linear(300, 50), nn.ELU(), nn.Linear(50, 3))

    def forward(self, pairs):
        (a, in_a), (b, in_b) = (self.read(list(side)) for side in zip(*pairs, strict=True))
        pooled = []
        for own, mask, aligned in ((a, in_a, attend(a, b, in_b)), (b, in_b, attend(b, a, in_a))):
            enhanced = torch.cat([own, aligned, own - aligned, own * aligned], dim=2)
            pooled.append(mean_and_max(self.composition(enhanced, mask), mask))
        return self.mlp(torch.cat(pooled, dim=1))

    def read(self, sentences):
        tokens, mask = self.bert(sentences, 100)
        return self.context(nn.functional.pad(tokens, (0, 50)), mask), mask

    def loss(self, records):
        return any_class_loss(self([(record.a, record.b) for record in records]))

    def predict(self, records):
        return self([(record.a, record.b) for record in records]).argmax(1)
