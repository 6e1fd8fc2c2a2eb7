"""CoNLL-U, with or without the role columns of Universal Propositions."""

from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

from datamodules.formats.base import COMMON_SUFFIXES, Formats, Rows
from zoo.errors import ZooError
from zoo.text.syntax import ROLES, Function, role_position
from zoo.text.words import HAN, simplified

NUMBER, FORM, PART_OF_SPEECH, HEAD, RELATION, IS_PREDICATE, FIRST_ROLE = 0, 1, 3, 6, 7, 8, 10
# Universal Propositions writes Chinese with ASCII punctuation.
FULL_WIDTH = dict(zip(",.;:!?()", "，。；：！？（）", strict=True))


def read_conllu(text: str, path: Path) -> Rows:
    for filled, lines in groupby(enumerate(text.split("\n"), 1), key=lambda line: bool(line[1].strip())):
        rows = [(number, line.rstrip().split("\t")) for number, line in lines if filled and not line.startswith("#")]
        if short := [number for number, cells in rows if len(cells) < FIRST_ROLE]:
            raise ZooError(f"{path}:{short[0]}: expected the ten tab-separated columns of CoNLL-U")
        if words := [cells for _, cells in rows if cells[NUMBER].isdigit()]:
            yield rows[0][0], _sentence(words, f"{path}:{rows[0][0]}")


def _sentence(words: list[list[str]], origin: str) -> dict[str, Any]:
    forms, gap = [word[FORM] for word in words], " "
    if HAN.search("".join(forms)):
        forms, gap = [FULL_WIDTH.get(form) or simplified(form) for form in forms], ""
    starts = accumulate((len(form + gap) for form in forms), initial=0)
    predicates = [position for position, word in enumerate(words) if word[IS_PREDICATE] == "Y"]
    if any(len(word) < FIRST_ROLE + len(predicates) for word in words):
        raise ZooError(f"{origin}: expected a column of roles for each of the {len(predicates)} predicates")
    roles = [
        [0 if word[FIRST_ROLE + i] == "_" else role_position(word[FIRST_ROLE + i]) for word in words]
        for i in range(len(predicates))
    ]
    for predicate, row in zip(predicates, roles, strict=True):
        row[predicate] = ROLES.index("V")
    return {
        "text": gap.join(forms),
        "words": [(start, start + len(form)) for start, form in zip(starts, forms, strict=False)],
        "functions": [_function(word, words) for word in words],
        "roles": roles,
    }


def _function(word: list[str], words: list[list[str]]) -> Function | None:
    if word[RELATION].startswith("nsubj"):
        return "subject"
    if word[RELATION] in ("obj", "dobj"):
        return "object"
    earlier = words[: int(word[NUMBER]) - 1]
    return "other" if any(other[HEAD] == word[NUMBER] and other[PART_OF_SPEECH] == "ADP" for other in earlier) else None


FORMATS = Formats(read_conllu, suffixes=(*COMMON_SUFFIXES, ".conllu"))
