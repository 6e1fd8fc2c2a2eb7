"""The plain pass: the encoder alone, once per passage. Any plain epoch or prediction takes longer than this."""

import torch

from plain.parts import ENGLISH, Bert, Plain


class PlainPass(Plain):
    def __init__(self):
        super().__init__()
        self.bert, self.unused = Bert(ENGLISH), torch.nn.Parameter(torch.zeros(()))

    def loss(self, records):
        self.predict(records)
        return self.unused.square()

    def predict(self, records):
        for record in records:
            for passage in (record.review, record.reply):
                self.bert([as_in_the_corpus(sentence) for sentence in passage], max_length=200)


def as_in_the_corpus(sentence):
    return sentence.replace("\n", "<sep> ").replace("\t", "<tab>")
