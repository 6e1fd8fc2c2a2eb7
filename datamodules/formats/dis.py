"""Reading the brackets of the RST Discourse Treebank, binary or not.

    ( Root (span 1 2)
      ( Nucleus (leaf 1) (rel2par span) (text _!We stayed in_!) )
      ( Satellite (leaf 2) (rel2par cause) (text _!as it rained (again)._!) )
    )

The format has no way to quote, so what would break it is read and written as a character reference, such as ``&#10;``.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from datamodules.formats.base import Rows
from datamodules.formats.trees import Child, binarised, named_after, tidied
from zoo.errors import ZooError
from zoo.records.discourse_tree import Node

OPENING = re.compile(r"[\s\ufeff]*\(\s*(root|nucleus|satellite)\s*\(", re.IGNORECASE)
TOKEN = re.compile(
    r"""
      \( \s* (?P<role>root|nucleus|satellite) \b
    | \( \s* (?:span|leaf) (?P<numbers>(?:\s+\d{1,9}){1,2}) \s* \)
    | \( \s* rel2par (?P<relation>[^()]*) \)
    | \( \s* text \s* _! (?P<text>.*?) _! \s* \) (?=\s*\))
    | (?P<close>\))
    | (?P<stray>[^\s\ufeff][^\n]{0,19})
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
REFERENCE = re.compile(r"&#(\d{1,5});")


@dataclass
class Bracket:
    role: str
    line: int
    start: int
    """The EDUs of its tree that come before it."""
    numbers: list[int] = field(default_factory=list)
    relation: str = ""
    text: str | None = None
    children: list[Child] = field(default_factory=list)

    @property
    def name(self) -> str:
        return " ".join([self.role, *map(str, self.numbers)])


def is_dis(text: str) -> bool:
    return bool(OPENING.match(text))


def read_dis(text: str, path: Path) -> Rows:
    trees: list[tuple[int, dict[str, Any]]] = []
    edus: list[str] = []
    nodes: list[Node] = []
    opened: list[Bracket] = []
    for line, kind, value in _tokens(text):
        if kind == "role" and (value.lower() == "root") != bool(opened):
            opened.append(Bracket(value, line, len(edus)))
        elif kind in ("role", "stray") or not opened:
            raise ZooError(f"{path}:{line}: unexpected '{value.strip()}'; check the brackets and the _! marks")
        elif kind == "numbers":
            opened[-1].numbers = [int(number) for number in value.split()]
        elif kind == "relation":
            opened[-1].relation = _unescaped(value.strip())
        elif kind == "text":
            opened[-1].text = _unescaped(tidied(value))
            edus.append(opened[-1].text)
        else:
            closed = opened.pop()
            nodes += _nodes(closed, len(edus), f"{path}:{closed.line}: {closed.name}")
            if opened:
                opened[-1].children.append(
                    Child(closed.start, len(edus), closed.role.lower() == "nucleus", closed.relation)
                )
            else:
                trees.append((closed.line, {"edus": edus, "nodes": nodes}))
                edus, nodes = [], []
    if opened:
        raise ZooError(f"{path}:{opened[-1].line}: the bracket of {opened[-1].name} is never closed")
    return named_after(path, trees)


def _tokens(text: str) -> Iterator[tuple[int, str, str]]:
    line, counted_to = 1, 0
    for token in TOKEN.finditer(text):
        line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
        kind = str(token.lastgroup)
        yield line, kind, token[kind]


def _nodes(bracket: Bracket, end: int, origin: str) -> list[Node]:
    """The binary nodes of a bracket that closes after ``end`` EDUs."""
    if bracket.text is not None and bracket.children:
        raise ZooError(f"{origin} has both text and children")
    if not (bracket.children or (bracket.text or "").strip()):
        raise ZooError(f"{origin} is empty")
    if bracket.numbers and bracket.numbers[-1] - bracket.numbers[0] + 1 != end - bracket.start:
        raise ZooError(f"{origin} does not match its leaves, of which it has {end - bracket.start}")
    return binarised(bracket.children, origin) if bracket.children else []


def _unescaped(text: str) -> str:
    return REFERENCE.sub(lambda reference: chr(int(reference[1])), text)
