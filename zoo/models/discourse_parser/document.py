"""A text as the parser reads it: tokens, the EDUs that they make, and the breaks between those."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor

from zoo.encoders import Encoder, Passage, prepare_passages, unit_ids
from zoo.records import DiscourseTree
from zoo.text.sentences import LINE, Span

ENDINGS = [re.compile(rf"[{marks}][\s\"'”’」』）)\]]*$") for marks in (".!?。！？…", ";；", ":：", ",，")]
PARAGRAPH, SENTENCE = 0, 1
BREAKS = 1 + len(ENDINGS)
CUES = 2 * BREAKS + 1


@dataclass
class Document:
    record: DiscourseTree
    passage: Passage
    """Its units are the EDUs, if the record gives them."""
    offsets: list[Span]
    """Of each token in raw text; empty if the record gives EDUs."""


@dataclass
class Edus:
    texts: list[str]
    lengths: Tensor
    """``[edus]``: the tokens of each."""
    paragraph_starts: list[int]
    offsets: list[Span] | None = None

    def cues(self) -> Tensor:
        """``[edus, CUES]``: the kinds of break before each EDU, those after it, and its length."""
        starts = {0, len(self.texts), *self.paragraph_starts}
        rows = [
            [i in starts, *(bool(ending.search(text[-8:])) for ending in ENDINGS)]
            for i, text in enumerate(["", *self.texts])
        ]
        breaks = torch.tensor(rows).float()
        breaks[:, SENTENCE] = breaks[:, : SENTENCE + 1].amax(1)
        return torch.cat([breaks[:-1], breaks[1:], self.lengths[:, None].log() - math.log(10)], dim=1)


def read_documents(encoder: Encoder, records: Sequence[DiscourseTree]) -> list[Document]:
    raw = iter(encoder.split([record.text or "" for record in records if not record.edus]))
    given = iter(unit_ids(encoder, [record.edus for record in records if record.edus]))
    pieces = [None if record.edus else next(raw) for record in records]
    passages = prepare_passages(encoder, [[each.ids] if each else next(given) for each in pieces])
    return [
        Document(record, passage, each.offsets if each else [])
        for record, passage, each in zip(records, passages, pieces, strict=True)
    ]


def edus_of(document: Document, opens: Tensor) -> Edus:
    """The record's own, or else raw text cut at each new line, and between words where ``opens`` ``[tokens]`` says."""
    record, offsets = document.record, document.offsets
    if record.edus:
        return Edus(record.edus, document.passage.lengths, record.paragraph_starts or [])
    text = record.text or ""
    lines = torch.tensor([line.start() for line in LINE.finditer(text)])
    new_line = torch.bucketize(torch.tensor([end - 1 for _, end in offsets]), lines, right=True).diff() > 0
    candidates = ((new_line | opens[1:].cpu()).nonzero()[:, 0] + 1).tolist()
    tokens = [0, *(i for i in candidates if offsets[i][0] >= offsets[i - 1][1] and _may_open(text, offsets[i]))]
    edges = [0, *(offsets[i][0] for i in tokens[1:]), len(text)]
    spans = [_stripped(text, start, end) for start, end in pairwise(edges)]
    paragraph_starts = [edu for edu, token in enumerate(tokens) if not token or new_line[token - 1]]
    return Edus(
        [text[start:end] for start, end in spans], torch.tensor([*tokens, len(offsets)]).diff(), paragraph_starts, spans
    )


def _may_open(text: str, token: Span) -> bool:
    start, end = token
    around = text[start - 1 : start + 1]
    return bool(text[start:end].strip()) and not (around.isascii() and around.isalnum())


def _stripped(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
