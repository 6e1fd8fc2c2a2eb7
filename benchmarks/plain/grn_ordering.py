"""BSAI once on every pair of sentences; then a frozen BERT, a dense GRN with no entities, and a pointer."""

from itertools import combinations

import torch
from torch import nn

from plain.bsai import PlainBsai
from plain.parts import Bert, Plain, any_class_loss, mean_and_max, pad

SIZE, BEAM, PAIRS_AT_ONCE = 300, 64, 16


class PlainOrdering(Plain):
    def __init__(self):
        super().__init__()
        self.bsai, self.bert = PlainBsai().requires_grad_(False), Bert()
        self.sentence = nn.Linear(2 * 768, SIZE)
        self.sentence_cell, self.global_cell = nn.GRUCell(3 * SIZE, SIZE), nn.GRUCell(SIZE, SIZE)
        self.decoder = nn.LSTMCell(SIZE, SIZE)
        self.query, self.key, self.score = nn.Linear(SIZE, SIZE), nn.Linear(SIZE, SIZE), nn.Linear(SIZE, 1)

    def prepare(self, records):
        pairs = [pair for record in records for pair in combinations(record.sentences, 2)]
        for start in range(0, len(pairs), PAIRS_AT_ONCE):
            self.bsai.eval()(pairs[start : start + PAIRS_AT_ONCE])

    def forward(self, records):
        sentences = self.sentence(mean_and_max(*self.bert([each for record in records for each in record.sentences])))
        x, real = pad(sentences.split([len(record.sentences) for record in records]))
        links, s, g = (real[:, :, None] & real[:, None]).float(), torch.zeros_like(x), torch.zeros_like(x[:, 0])
        for _ in range(2):
            inputs = torch.cat([x, links @ s, g[:, None].expand_as(x)], dim=2)
            s, g = self.sentence_cell(inputs.flatten(0, 1), s.flatten(0, 1)).view_as(x), self.global_cell(s.mean(1), g)
        return x, self.key(s), g, real

    def point(self, states, keys):
        return self.score((self.query(states)[:, None] + keys).tanh())[..., 0]

    def loss(self, records):
        x, keys, h, _ = self(records)
        c, total = torch.zeros_like(h), 0
        for previous in x.unbind(1):
            h, c = self.decoder(previous, (h, c))
            total = total + any_class_loss(self.point(h, keys))
        return total

    def predict(self, records):
        self.prepare(records)
        return [self.search(x[real], keys[real], g) for x, keys, g, real in zip(*self(records), strict=True)]

    def search(self, x, keys, g):
        h, c, totals, orders = g[None], torch.zeros(1, SIZE), torch.zeros(1), torch.zeros(1, 0, dtype=torch.long)
        for _ in x:
            h, c = self.decoder(x[orders[:, -1]] if orders.numel() else torch.zeros(1, SIZE), (h, c))
            scores = totals[:, None] + self.point(h, keys).scatter(1, orders, -1e9).log_softmax(1)
            totals, best = scores.flatten().topk(min(BEAM, scores.numel()))
            beams = best // len(x)
            h, c, orders = h[beams], c[beams], torch.cat([orders[beams], best[:, None] % len(x)], dim=1)
        return orders[0]
