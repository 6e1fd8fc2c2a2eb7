"""Stacked local inference over a frozen BERT, which reads each pair in its context."""

import torch
from torch import nn

from plain.parts import Bert, BiLstm, Plain, any_class_loss, attend, mean_and_max, pad

SIZE = 300


class Layer(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm, self.attention = BiLstm(SIZE, SIZE), nn.MultiheadAttention(SIZE, 30, batch_first=True)
        self.project = nn.Linear(2 * SIZE, SIZE)

    def forward(self, inputs, mask):
        """All left units, and then all right ones."""
        states = self.lstm(inputs, mask)
        states = states + self.attention(states, states, states, ~mask, need_weights=False)[0]
        others, in_others = (each.roll(len(mask) // 2, 0) for each in (states, mask))
        return inputs + self.project(torch.cat([states, attend(states, others, in_others)], dim=2))


class Stack(nn.Module):
    def __init__(self):
        super().__init__()
        self.words, self.layers = nn.Linear(768, SIZE), nn.ModuleList(Layer() for _ in range(3))
        self.compose, self.head = BiLstm(SIZE, SIZE), nn.Linear(4 * SIZE, 18)

    def forward(self, left, right, max_length):
        tokens, mask = pad([unit[:max_length] for unit in (*left, *right)])
        states = self.words(tokens)
        for layer in self.layers:
            states = layer(states, mask)
        return self.head(torch.cat(mean_and_max(self.compose(states, mask), mask).chunk(2), dim=1))


class PlainInference(Plain):
    def __init__(self):
        super().__init__()
        self.bert, self.stack = Bert(), Stack()

    def forward(self, records):
        texts = [[each.before, each.left, each.between, each.right, each.after] for each in records]
        units = self.bert.units([[unit or "" for unit in text] for text in texts])
        return self.stack(units[1::5], units[3::5], 64)

    def loss(self, records):
        return any_class_loss(self(records))

    def predict(self, records):
        return self(records).argmax(1)
