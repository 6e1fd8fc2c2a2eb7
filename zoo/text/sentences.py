"""Splitting raw text into sentences that keep their offsets and their line breaks."""

import re
from collections.abc import Iterator, Sequence
from typing import cast

import sentencex
from rich.cells import cell_len

from zoo.text.characters import ZERO_WIDTH, is_blank

Span = tuple[int, int]

# A line goes on over a break when it was only wrapped: no closing mark before, and lower case after.
LINE = re.compile(r"(?:[^\r\n]|(?<![.?!:;\s]) ?\r?\n(?=[a-z](?![.)])))+")
WRAP_WIDTHS, WRAP_SLACK = range(40, 133), 12
CLOSED = re.compile(r"[.?!:;。？！：；][\W_]*$")
CONTINUATION = re.compile(r"[，。、；]|[^\W\d_](?![.)])")
# sentencex cuts after list labels and after some abbreviations of papers; these pieces rejoin the next one.
LABEL = re.compile(r"[\W_]*+(?:[A-Za-z]?\d+(?:\.\d+)*|[A-Za-z]|[ivx]+)?[\W_]*")
LONGEST_LABEL = 200
ABBREVIATION = re.compile(
    r"\b(?:eqn?s?|tab|alg|thm|lem|prop|def|app|sect?|figs?|refs?|resp|cf|pp?)\.\s*$", re.IGNORECASE
)
# Emoji that follow a closing mark, as in 太好了！😀, belong to the sentence before them.
EMOJI = re.compile(r"(?: *[\u2600-\u27bf\U0001f000-\U0001faff][\ufe0f\U000e0020-\U000e007f]*)*+")
MARKS = ",;:，；：。！？…﹐﹔﹕﹗﹖｡"
CLAUSE = re.compile(rf"(?=\S)(?:[^{MARKS}]|(?<=\d)[,:](?=\d))*(?:[{MARKS}]+[”’」』）)]*)?")
# The time that sentencex takes grows with the square of what it is given.
WINDOW = 10_000


def lines_of(text: str) -> Iterator[re.Match[str]]:
    """Lines as the writer meant them. Several that break off at one width were only wrapped there."""
    lines = text.split("\n")
    widths = [cell_len(line.rstrip()) for line in lines]
    width = max(widths)
    wrapped = [
        own > width - WRAP_SLACK and not CLOSED.search(line[-4:]) and bool(CONTINUATION.match(following))
        for line, own, following in zip(lines, widths, [*lines[1:], ""], strict=True)
    ]
    if width in WRAP_WIDTHS and sum(wrapped) >= 2:
        text = "".join(
            line.replace("\r", " ") + " " if joins else line + "\n" for line, joins in zip(lines, wrapped, strict=True)
        )
    return LINE.finditer(text)


def sentence_offsets(text: str) -> list[Span]:
    """Each sentence's ``[start, end)`` in the text. Only what does not show falls between them."""
    offsets = []
    for line in lines_of(ZERO_WIDTH.sub(" ", text)):
        for start, end in _split_line(line[0]):
            piece = line[0][start:end]
            if not is_blank(piece):
                first = line.start() + end - len(piece.lstrip())
                offsets.append((first, first + len(piece.strip())))
    return offsets


def _split_line(line: str) -> Iterator[Span]:
    start = 0
    for end in _boundaries(line):
        # A run of bare marks is no label once it is long, or each of its ends would scan it again.
        is_label = end - start < LONGEST_LABEL and LABEL.fullmatch(line, start, end)
        if end > start and not is_label and not ABBREVIATION.search(line, max(start, end - 12), end):
            yield start, (start := cast(re.Match[str], EMOJI.match(line, end)).end())
    yield start, len(line)


def _boundaries(line: str) -> Iterator[int]:
    """Where each sentence but the last ends."""
    start = 0
    while start < len(line):
        found = sentencex.get_sentence_boundaries("en", line[start : start + WINDOW])[:-1]
        ends = [start + boundary["end_index"] for boundary in found]
        yield from ends
        if start + WINDOW >= len(line):
            return
        start = ends[-1] if ends else start + WINDOW // 2


def cut(text: str, offsets: Sequence[Span]) -> list[str]:
    """The sentences at these offsets, each with the white space before it, so that line breaks survive."""
    previous_ends = [0, *(end for _, end in offsets)]
    return [
        "\n" * text.count("\n", previous_end, start) + text[start:end]
        for previous_end, (start, end) in zip(previous_ends, offsets, strict=False)
    ]


def clause_offsets(text: str) -> list[Span]:
    """Each clause's ``[start, end)``, its closing marks included. Marks inside numbers, as in 1,000, cut nothing."""
    offsets: list[Span] = []
    shown = ZERO_WIDTH.sub(" ", text)
    for start, end in sentence_offsets(text):
        for clause in CLAUSE.finditer(shown, start, end):
            if offsets and not any(map(str.isalnum, clause[0])):
                offsets[-1] = (offsets[-1][0], clause.start() + len(clause[0].rstrip()))
            else:
                offsets.append((clause.start(), clause.start() + len(clause[0].rstrip())))
    return offsets
