"""A sentence as the models read it: clean text, and the line breaks before it."""

import re
from dataclasses import dataclass

import ftfy

# How the two versions of the RR corpus write line breaks and tabs.
BREAK_MARKER = re.compile(r"<sep> ?|\[line_break_token\]")
TAB_MARKER = re.compile(r"<tab>|\[tab_token\]")


@dataclass(frozen=True)
class Sentence:
    text: str
    breaks: int
    """Line breaks before it: 0, 1, or 2 for an empty line or more."""


def restore_layout(text: str) -> str:
    """Turn the corpus's markers into the characters that they stand for."""
    return TAB_MARKER.sub("\t", BREAK_MARKER.sub("\n", text))


def read_sentences(raw_sentences: list[str]) -> list[Sentence]:
    """Mend mojibake and lift out line breaks, whether they open a sentence or close the one before."""
    sentences, trailing = [], 0
    for raw in map(restore_layout, raw_sentences):
        leading = raw.count("\n", 0, len(raw) - len(raw.lstrip()))
        text = raw if raw.isascii() and "&" not in raw else ftfy.fix_text(raw, unescape_html=True)
        sentences.append(Sentence(" ".join(text.split()), min(trailing + leading, 2)))
        trailing = raw.count("\n", len(raw.rstrip()))
    return sentences
