"""A text as the parser reads it: tokens, the EDUs that they make, and the breaks between those."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import torch
from torch import Tensor

from zoo.encoders import Encoder, Passage, prepare_passages
from zoo.records import DiscourseTree
from zoo.text.characters import is_blank
from zoo.text.sentences import Span, lines_of

ENDINGS = [re.compile(rf"[{marks}][\s\"'”’」』）)\]]*$") for marks in (".!?。！？…", ";；", ":：", ",，")]
SENTENCE = 1  # its column among the breaks, after that of a paragraph
BREAKS = 1 + len(ENDINGS)
CUES = 2 * BREAKS + 1


@dataclass
class Document:
    record: DiscourseTree
    passage: Passage
    """Its units are the EDUs, if the record gives them."""
    text: str
    offsets: list[Span]
    """Of each token in the text."""


@dataclass
class Edus:
    texts: list[str]
    lengths: Tensor
    """``[edus]``: the tokens of each."""
    paragraph_starts: list[int]
    offsets: list[Span] | None = None

    @property
    def starts(self) -> list[int]:
        """In characters, white space aside."""
        return list(accumulate((len("".join(text.split())) for text in self.texts[:-1]), initial=0))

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
    parts = [_parts(record) for record in records]
    pieces = iter(encoder.split([part for each in parts for part in each]))
    units = [[next(pieces) for _ in each] for each in parts]
    passages = prepare_passages(encoder, [[unit.ids for unit in each] for each in units])
    documents = []
    for record, passage, texts, its_units in zip(records, passages, parts, units, strict=True):
        shifts = zip(its_units, accumulate(map(len, texts), initial=0), strict=False)
        offsets = [(start + shift, end + shift) for unit, shift in shifts for start, end in unit.offsets]
        documents.append(Document(record, passage, "".join(texts), offsets))
    return documents


def _parts(record: DiscourseTree) -> list[str]:
    """Each given EDU after a space or a line break, or else the whole text."""
    starts = set(record.paragraph_starts or [])
    return [("\n" if i in starts else " ") + edu for i, edu in enumerate(record.edus or [])] or [record.text or ""]


def given_edus(document: Document) -> Edus | None:
    record = document.record
    return Edus(record.edus, document.passage.lengths, record.paragraph_starts or []) if record.edus else None


def cut_edus(document: Document, opens: Tensor) -> Edus:
    """Cut the text at each new line, and between words where ``opens`` ``[tokens]`` says."""
    text, offsets = document.text, document.offsets
    lines = torch.tensor([line.start() for line in lines_of(text)])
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
    return not is_blank(text[start:end]) and not (around.isascii() and around.isalnum())


def _stripped(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
