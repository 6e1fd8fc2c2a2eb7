"""What a passage's layout says about its sentences: breaks, lists, quotations, questions and answers."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate

from zoo.text.lines import Sentence

# "1.", "(2)", "Q3:", "Comment 4", "re 5)", "b)", after any bullet or emphasis.
ITEM = re.compile(
    r"""[^\w\[]*(?:
        (?:q|a|r|c|w|re|ad|question|answer|comment|response|reply|point|concern|issue)[\s.:\#(]*(\d{1,2})\b
        | (\d{1,2})\s*(?:[.):\]/、-](?!\d)|$)
        | ([a-h])[.)](?:\s|$)
    )""",
    re.IGNORECASE | re.VERBOSE,
)
ENDED = re.compile(r"[.?!。？！][\"')\]*”]*$")
PATTERNS = {
    name: re.compile(pattern)
    for name, pattern in {
        "bullet": r"^[-*+•·–—o]\s|^[-•–—]",
        "emphasis": r"^(\*\*|__|#|==|\*\w)",
        "question label": r"(?i)^\W*(\d+\W*)?(q|c|question|comment|reviewer|concern)\s*\d*\s*[:.)\]]",
        "answer label": r"(?i)^\W*(\d+\W*)?(a|r|ans|answer|response|reply|authors?)\s*\d*\s*[:.)\]]|^(-+>|=>|→)",
        "topic label": r"(?i)^\W*(\d+\W*)?(re\b|regarding|about|on |as (for|to)|concerning|with (respect|regard))",
        "quoted line": r"^>",
        "opens a quotation": r"^[\W\d]{0,6}[\"“]",
        "closes a quotation": r"[\"”]\W{0,3}$",
        "question": r"[?？]\W{0,3}$",
        "colon": r"[:：]\W{0,2}$",
        "lower case": r"^[a-z]",
        "no word": r"^[\W\d_]*\w?[\W\d_]*$",
        "reference": r"^\W?\[\w{1,12}\]",
        "year or link": r"\b(19|20)\d\d\b|https?:|arXiv",
        "thanks": r"(?i)\bthank|\bappreciate",
        "we": r"(?i)\b(we|our)\b",
        "I": r"\bI\b|\b[Mm]y\b",
    }.items()
}
CUES = len(PATTERNS) + 20


def item_number(text: str) -> int | None:
    """The number of the list item that this sentence opens. Letters count from 101."""
    match = ITEM.match(text)
    if not match:
        return None
    return int(match[1] or match[2]) if match[3] is None else 101 + ord(match[3].lower()) - ord("a")


def current_items(sentences: Sequence[Sentence]) -> list[int]:
    """For each sentence, the number of the latest list item up to it, or -1."""
    numbers = (item_number(sentence.text) for sentence in sentences)
    return list(accumulate(numbers, lambda latest, number: latest if number is None else number, initial=-1))[1:]


def layout_cues(sentences: Sequence[Sentence]) -> list[list[float]]:
    """``[sentences, CUES]``: each sentence's own marks, its place, and the habits of its passage."""
    count = len(sentences)
    breaks = [sentence.breaks for sentence in sentences[1:]]
    before, after = [2, *breaks], [*breaks, 2]
    numbered = [item_number(sentence.text) is not None for sentence in sentences]
    bulleted = [bool(PATTERNS["bullet"].search(sentence.text)) for sentence in sentences]
    habits = [breaks.count(1) / count, breaks.count(2) / count, sum(numbered) / count, sum(bulleted) / count]
    rows, in_quotation, in_quoted_line, into_line = [], False, False, 0
    for i, sentence in enumerate(sentences):
        text = sentence.text
        into_line = 0 if before[i] else into_line + 1
        in_quotation &= before[i] < 2
        in_quoted_line = text.startswith(">") or (in_quoted_line and not before[i])
        marks = [bool(pattern.search(text)) for pattern in PATTERNS.values()]
        marks += [numbered[i], bool(ENDED.search(text)), in_quotation, in_quoted_line]
        marks += [before[i] == 1, before[i] == 2, after[i] == 1, after[i] == 2, i == 0, i == count - 1]
        marks += [i > 0 and not ENDED.search(sentences[i - 1].text), len(text) < 30]
        sizes = [i / count, math.log1p(into_line) / 2, math.log1p(len(text)) / 2 - 2, math.log(count) - 3]
        rows.append([*map(float, marks), *sizes, *(3 * habit for habit in habits)])
        in_quotation ^= sum(map(text.count, '"“”')) % 2 == 1
    return rows
