"""What the plain networks share."""

import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

from zoo.encoders import pretrained

CHINESE, ENGLISH = "google-bert/bert-base-chinese", "google-bert/bert-base-uncased"


class Plain(nn.Module):
    """Each method takes a batch of records."""

    def prepare(self, records):
        """Work that is done once per record, before the first epoch."""

    def loss(self, records):
        raise NotImplementedError

    def predict(self, records):
        raise NotImplementedError


class Bert(nn.Module):
    def __init__(self, name=CHINESE, tuned=False, masked_lm=False, padding="longest"):
        super().__init__()
        self.tokenizer, self.model = pretrained.load(pretrained.locate(name, None)[0], masked_lm)
        self.requires_grad_(tuned)
        self.tuned, self.padding = tuned, padding

    def take_recipe(self, settings):
        """Read and tune only the layers that these encoder settings do, and pad to the longest text of a batch."""
        layers = self.model.base_model.encoder.layer = self.model.base_model.encoder.layer[: settings["layer"]]
        self.tuned, self.padding = settings["tune"] == "top", "longest"
        self.requires_grad_(False)
        layers[-settings["top_layers"] :].requires_grad_(self.tuned)

    def train(self, mode=True):
        return super().train(mode and self.tuned)

    def forward(self, texts, max_length=512):
        """States or logits ``[texts, length, size]``, and the mask of real tokens."""
        options = {"padding": self.padding, "truncation": True, "max_length": max_length}
        inputs = self.tokenizer(texts, return_tensors="pt", **options)
        return self.model(**inputs)[0], inputs["attention_mask"].bool()

    def units(self, texts):
        """Each text is a list of units, read together in windows. Returns every unit's states ``[length, size]``."""
        options = {"padding": True, "truncation": True, "max_length": 512, "return_overflowing_tokens": True}
        inputs = self.tokenizer(texts, is_split_into_words=True, return_tensors="pt", **options)
        owners = inputs.pop("overflow_to_sample_mapping").tolist()
        states = self.model(**inputs)[0]
        positions = {(text, unit): [] for text, units in enumerate(texts) for unit in range(len(units))}
        for window, text in enumerate(owners):
            for position, unit in enumerate(inputs.word_ids(window), window * states.size(1)):
                if unit is not None:
                    positions[text, unit].append(position)
        return [states.flatten(0, 1)[found or [0]] for found in positions.values()]


class BiLstm(nn.LSTM):
    def __init__(self, input_size, size):
        super().__init__(input_size, size // 2, batch_first=True, bidirectional=True)

    def forward(self, inputs, mask):
        packed = pack_padded_sequence(inputs, mask.sum(1), batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(super().forward(packed)[0], batch_first=True, total_length=mask.size(1))[0]


def pad(rows):
    """``[rows, length, size]``, and the mask of real positions."""
    mask = pad_sequence([torch.ones(len(row), dtype=torch.bool) for row in rows], batch_first=True)
    return pad_sequence(list(rows), batch_first=True), mask


def attend(queries, keys, mask):
    return (queries @ keys.mT).masked_fill(~mask[:, None], -1e9).softmax(2) @ keys


def mean_and_max(states, mask):
    mean = (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
    return torch.cat([mean, states.masked_fill(~mask[..., None], -1e9).amax(1)], dim=1)


def any_class_loss(logits):
    """Which class is the right one makes no difference to the time."""
    return nn.functional.cross_entropy(logits, torch.zeros(len(logits), dtype=torch.long))
