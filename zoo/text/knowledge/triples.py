"""The triples of a graph file, which is ConceptNet's official dump or any table, and tables of translations."""

import csv
import gzip
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from zoo.console import counted, note
from zoo.errors import ZooError
from zoo.files import detect_encoding, read_text
from zoo.text.characters import ZERO_WIDTH, is_blank, name_key, simplified

# fmt: off
RELATIONS = (
    "RelatedTo", "FormOf", "IsA", "PartOf", "HasA", "UsedFor", "CapableOf", "AtLocation", "Causes", "HasSubevent",
    "HasFirstSubevent", "HasLastSubevent", "HasPrerequisite", "HasProperty", "MotivatedByGoal", "ObstructedBy",
    "Desires", "CreatedBy", "Synonym", "DerivedFrom", "SymbolOf", "DefinedAs", "MannerOf", "LocatedNear", "HasContext",
    "SimilarTo", "EtymologicallyRelatedTo", "EtymologicallyDerivedFrom", "CausesDesire", "MadeOf", "ReceivesAction",
    "InstanceOf", "Entails",
)
# fmt: on
EXCLUDED = frozenset({"antonym", "distinctfrom", "notdesires", "notcapableof"})
"""They do not lead from a cause to its emotion."""
LANGUAGES = ("/c/zh/", "/c/en/")
HEADERS = (
    ("start", "head", "subject", "头实体", "起点", "主语"),
    ("rel", "relation", "predicate", "关系", "谓语"),
    ("end", "tail", "object", "尾实体", "终点", "宾语"),
)
SEPARATORS, OPENING_BYTES, OPENING_ROWS = "\t,;|，", 1 << 16, 200
KNOWN = frozenset(map(str.lower, RELATIONS)) | EXCLUDED

Triple = tuple[str, str, str]
"""Head, relation, tail."""


def concept(name: str) -> str:
    """One spelling for ``Ice_cream``, ``ice cream`` and ``/c/en/ice_cream/n``, and for both Chinese scripts."""
    name = name.split("/")[3] if name.startswith(LANGUAGES) else name.partition("/")[0] or name
    return simplified(ZERO_WIDTH.sub("", name).replace("_", " ").strip().lower())


def read_triples(path: Path) -> Iterator[Triple]:
    """The Chinese and English triples, less the excluded relations. The file may be gzipped."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rb") as file:
            encoding = detect_encoding(file.read(OPENING_BYTES), path)
        with opener(path, "rt", encoding=encoding, newline="") as lines:
            opening = list(islice(lines, OPENING_ROWS))
            is_dump = any(line.startswith("/a/[") for line in opening)
            yield from _dump(chain(opening, lines), path) if is_dump else _table(opening, lines, path)
    except (OSError, EOFError, UnicodeError, csv.Error, zlib.error) as error:
        raise ZooError(f"cannot read the graph {path}: {error}") from None


def _dump(lines: Iterator[str], path: Path) -> Iterator[Triple]:
    for number, line in enumerate(lines, 1):
        cells = line.split("\t", 4)
        if len(cells) < 4 and line.strip():
            raise ZooError(f"{path}:{number}: expected an edge, its relation, its start and its end, between tabs")
        if len(cells) >= 4 and cells[2].startswith(LANGUAGES) and cells[3].startswith(LANGUAGES):
            relation = cells[1].rpartition("/")[2]
            if relation.lower() not in EXCLUDED:
                yield concept(cells[2]), relation, concept(cells[3])


def _table(opening: list[str], rest: Iterator[str], path: Path) -> Iterator[Triple]:
    reader = _reader(opening, cells=3)
    first_row, columns = _layout(list(reader(opening)), path)
    rows = reader(chain(opening, rest))
    for index, row in enumerate(rows):
        cells = [row[column].strip(' "') for column in columns if column < len(row)]
        if index < first_row or all(map(is_blank, row)):
            continue
        if len(cells) < 3 or not all(cells):
            raise ZooError(f"{path}:{rows.line_num}: expected a head, a relation and a tail")
        relation = cells[1].rpartition("/")[2]
        is_foreign = any(cell.startswith("/c/") and not cell.startswith(LANGUAGES) for cell in cells)
        if relation.lower() not in EXCLUDED and not is_foreign:
            yield concept(cells[0]), relation, concept(cells[2])


def _layout(rows: list[list[str]], path: Path) -> tuple[int, list[int]]:
    """The first row of data, and the columns of head, relation and tail: by a header, or by ConceptNet's relations."""
    plain = [[name_key(cell.strip(' "').removeprefix("/r/")) for cell in row] for row in rows]
    for index, row in enumerate(plain):
        columns = [row.index(name) for names in HEADERS for name in names if name in row]
        if len(columns) == 3:
            _note_title(path, plain[:index])
            return index + 1, columns
    start = next((index for index, row in enumerate(plain) if sum(map(bool, row)) > 1), 0)
    _note_title(path, plain[:start])
    plain = [row for row in plain[start:] if len(row) >= 3 and any(row)]
    first = int(all(len(row) > 3 and row[0].isdigit() for row in plain))  # after a column of row numbers
    known = {column: sum(row[column] in KNOWN for row in plain) for column in range(first, first + 3)}
    if not any(known.values()):
        raise ZooError(f"{path}: cannot tell which column holds the relation; add the header `head, relation, tail`")
    relation = max(known, key=known.__getitem__)
    head, tail = (column for column in known if column != relation)
    return start, [head, relation, tail]


def _note_title(path: Path, rows: list[list[str]]) -> None:
    if count := sum(map(any, rows)):
        note(f"{path}: passed over {counted(count, 'line')} above the table.")


def read_translations(path: Path) -> dict[str, str]:
    """A user's table, with a word and its concept on each line."""
    lines = read_text(path).split("\n")
    rows = _reader(lines, cells=2)(lines)
    table: dict[str, str] = {}
    try:
        for row in rows:
            if len(cells := [cell.strip(' "') for cell in row if not is_blank(cell)]) == 2:
                table[concept(cells[0])] = cells[1]
            elif len(cells) == 1 and rows.line_num == 1:
                _note_title(path, [cells])
            elif cells:
                raise csv.Error("expected a word and its translation, with a tab or a comma between")
    except csv.Error as error:
        raise ZooError(f"{path}:{rows.line_num}: {error}") from None
    return table


def _reader(opening: list[str], cells: int) -> Callable[[Iterable[str]], Any]:
    """A CSV reader with the separator that gives the most lines as many cells."""
    separator = max(SEPARATORS, key=lambda mark: sum(line.count(mark) >= cells - 1 for line in opening))
    return partial(csv.reader, delimiter=separator, quoting=csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL)
