"""What the models need to know of a sentence's syntax, whichever analyser says it."""

from collections.abc import Callable, Sequence
from typing import Literal

from pydantic import BaseModel

from zoo.text.sentences import Span
from zoo.text.words import STOP_WORDS, token_offsets

Function = Literal["subject", "object", "other"]
"""LTP's SBV, VOB and POB, by falling priority. An analyser that cannot tell them apart calls all ``other``."""
FUNCTIONS: tuple[Function, ...] = ("subject", "object", "other")
ROLES = ("O", "V", "A0", "A1", "A2", "TMP", "LOC", "ADV", "MNR", "NEG", "other")
"""No role, the predicate itself, its arguments, and the commonest adjuncts."""


class Analysis(BaseModel):
    words: list[Span]
    """Character offsets into the sentence, in order."""
    functions: list[Function | None]
    """For each word; None for one that is no entity."""
    roles: list[list[int]]
    """For each predicate in order, each word's position in ``ROLES``."""


Analyser = Callable[[Sequence[str]], list[Analysis]]


def role_position(name: str) -> int:
    """``A0`` and ``ARG0`` are one role, as are ``AM-TMP`` and ``ARGM-TMP``."""
    name = name.replace("ARG", "A").rpartition("-")[2]
    return ROLES.index(name if name in ROLES else "other")


def shared_words(sentences: Sequence[str]) -> list[Analysis]:
    """The analyser that needs no model: any content word may be an entity, and nothing has a role."""
    analyses = []
    for sentence in sentences:
        words = token_offsets(sentence)
        found = (sentence[start:end].lower() for start, end in words)
        functions: list[Function | None] = [
            "other" if word.isalpha() and word not in STOP_WORDS else None for word in found
        ]
        analyses.append(Analysis(words=words, functions=functions, roles=[]))
    return analyses
