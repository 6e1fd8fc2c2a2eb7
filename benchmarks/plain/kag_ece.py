"""KAG over a frozen BERT, with a dense graph, and without its paths."""

import torch
from torch import nn

from plain.parts import Bert, BiLstm, Plain, any_class_loss, attend, pad


class PlainKag(Plain):
    def __init__(self):
        super().__init__()
        self.bert, self.words, self.lstm = Bert(), nn.Linear(768, 200), BiLstm(200, 200)
        self.query, self.positions = nn.Parameter(torch.randn(1, 200)), nn.Embedding(81, 50)
        self.transformer = nn.TransformerEncoderLayer(250, 5, 500, batch_first=True)
        self.convolution = nn.Linear(3 * 250, 250)
        self.classifier = nn.Sequential(nn.Linear(500, 250), nn.ReLU(), nn.Linear(250, 2))

    def forward(self, records):
        tokens, mask = pad(self.bert.units([record.clauses for record in records]))
        clauses = attend(self.query, self.lstm(self.words(tokens), mask), mask)[:, 0]
        clauses, real = pad(clauses.split([len(record.clauses) for record in records]))
        emotions, numbers = torch.tensor([record.emotion for record in records]), torch.arange(real.size(1))
        places = self.positions((numbers - emotions[:, None] + 40).clamp(0, 80))
        h = self.transformer(torch.cat([clauses, places], dim=2), src_key_padding_mask=~real)
        neighbours = ((numbers[:, None] - numbers).abs() == 1) / 2
        h = self.convolution(torch.cat([h, neighbours @ h, attend(h, h, real)], dim=2)).relu()
        emotion = h[torch.arange(len(h)), emotions][:, None].expand_as(h)
        return self.classifier(torch.cat([h, emotion], dim=2))[real]

    def loss(self, records):
        return any_class_loss(self(records))

    def predict(self, records):
        return self(records).argmax(1)
