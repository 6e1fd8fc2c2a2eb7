"""A review and its reply as encoder input, and a network's findings as an answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor

from zoo.encoders import Encoder
from zoo.records.argument_pairs import SIDES, ArgumentPairs
from zoo.tasks.network import Answer
from zoo.text.lines import Sentence
from zoo.text.sentences import Span


@dataclass
class Passages:
    """The ``m`` sentences of a review, then the ``n`` of its reply."""

    sentences: list[Sentence]
    sizes: tuple[int, int]
    prepared: list[Tensor]
    """Each sentence after the encoder's frozen layers."""
    token_counts: Tensor
    shortened: list[bool]

    def answer(self, review: list[Span], reply: list[Span], paired: Tensor, confidence: Tensor) -> Answer:
        """``paired`` and ``confidence`` are ``[review arguments, reply arguments]``."""
        answer: Answer = {
            "review_arguments": review,
            "reply_arguments": reply,
            "pairs": cells_of(paired),
            "sentence_pairs": None,
            "scores": {"pairs": [round(score, 4) for score in confidence[paired].tolist()]},
        }
        if any(self.shortened):
            flags = self.shortened[: self.sizes[0]], self.shortened[self.sizes[0] :]
            answer["shortened"] = {
                side: [position for position, flag in enumerate(row) if flag]
                for side, row in zip(SIDES, flags, strict=True)
            }
        return answer


def encode_passages(
    records: Sequence[ArgumentPairs], encoder: Encoder, spell: Callable[[Sentence], str]
) -> list[Passages]:
    """Encode the sentences of all records together, each alone and written as ``spell`` says."""
    sentences = [record.sentences("review") + record.sentences("reply") for record in records]
    ids, shortened = encoder.tokenize([spell(sentence) for row in sentences for sentence in row])
    encoded = zip(encoder.prepare(ids), shortened, strict=True)
    passages = []
    for record, row in zip(records, sentences, strict=True):
        prepared, flags = zip(*islice(encoded, len(row)), strict=True)
        sizes = record.length("review"), record.length("reply")
        passages.append(
            Passages(row, sizes, list(prepared), torch.tensor([len(text) for text in prepared]), list(flags))
        )
    return passages


def encode_batch(encoder: Encoder, batch: Sequence[Passages]) -> tuple[Tensor, Tensor, Tensor]:
    """Token states ``[tokens, size]``, tokens per sentence ``[sentences]``, sentences per passage ``[2 * batch]``."""
    tokens = encoder([text for passages in batch for text in passages.prepared])
    token_counts = torch.cat([passages.token_counts for passages in batch]).to(tokens.device)
    lengths = torch.tensor([size for passages in batch for size in passages.sizes], device=tokens.device)
    return tokens, token_counts, lengths


def gold_spans(records: Sequence[ArgumentPairs]) -> list[list[Span]]:
    """The arguments of each passage, in the order of a batch."""
    return [record.arguments(side) for record in records for side in SIDES]


def gold_cells(record: ArgumentPairs) -> Tensor:
    """``[m, n]``: 1 where the two sentences belong to paired arguments."""
    cells = torch.zeros(record.length("review"), record.length("reply"))
    for review, reply in record.paired_spans():
        cells[slice(*review), slice(*reply)] = 1
    return cells


def cells_of(marked: Tensor) -> list[tuple[int, int]]:
    return [(row, column) for row, column in marked.nonzero().tolist()]
