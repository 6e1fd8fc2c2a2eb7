"""Streaming the triples of a graph file: ConceptNet's official dump, or any table."""

import csv
import gzip
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from zoo.console import counted, note
from zoo.errors import ZooError
from zoo.files import detect_encoding
from zoo.text.words import simplified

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
HEADERS = (("start", "head", "subject"), ("rel", "relation", "predicate"), ("end", "tail", "object"))
SEPARATORS, OPENING_BYTES, OPENING_ROWS = "\t,;|", 1 << 16, 200
KNOWN = frozenset(map(str.lower, RELATIONS)) | EXCLUDED

Triple = tuple[str, str, str]
"""Head, relation, tail."""


def concept(name: str) -> str:
    """One spelling for ``Ice_cream``, ``ice cream`` and ``/c/en/ice_cream/n``, and for both Chinese scripts."""
    name = name.split("/")[3] if name.startswith(LANGUAGES) else name.partition("/")[0] or name
    return simplified(name.replace("_", " ").strip().lower())


def read_triples(path: Path) -> Iterator[Triple]:
    """The Chinese and English triples, less the excluded relations. The file may be gzipped."""
    opener = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rb") as file:
            encoding = detect_encoding(file.read(OPENING_BYTES), path)
        with opener(path, "rt", encoding=encoding, newline="") as lines:
            opening = list(islice(lines, OPENING_ROWS))
            is_dump = any(line.startswith("/a/[") for line in opening)
            yield from _dump(chain(opening, lines), path) if is_dump else _table(opening, lines, path)
    except (OSError, EOFError, UnicodeDecodeError, csv.Error) as error:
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
    separator = max(SEPARATORS, key=lambda mark: sum(line.count(mark) >= 2 for line in opening))
    reader = partial(
        csv.reader, delimiter=separator, quoting=csv.QUOTE_NONE if separator == "\t" else csv.QUOTE_MINIMAL
    )
    first_row, columns = _layout(list(reader(opening)), path)
    rows = reader(chain(opening, rest))
    for index, row in enumerate(rows):
        cells = [row[column].strip(' "') for column in columns if column < len(row)]
        if index < first_row or not any(map(str.strip, row)):
            continue
        if len(cells) < 3 or not all(cells):
            raise ZooError(f"{path}:{rows.line_num}: expected a head, a relation and a tail")
        relation = cells[1].rpartition("/")[2]
        is_foreign = any(cell.startswith("/c/") and not cell.startswith(LANGUAGES) for cell in cells)
        if relation.lower() not in EXCLUDED and not is_foreign:
            yield concept(cells[0]), relation, concept(cells[2])


def _layout(rows: list[list[str]], path: Path) -> tuple[int, list[int]]:
    """The first row of data, and the columns of head, relation and tail: by a header, or by ConceptNet's relations."""
    plain = [[cell.strip(' "').lower().removeprefix("/r/") for cell in row] for row in rows]
    for index, row in enumerate(plain):
        columns = [row.index(name) for names in HEADERS for name in names if name in row]
        if len(columns) == 3:
            if titles := sum(map(any, plain[:index])):
                note(f"{path}: passed over {counted(titles, 'line')} above the header.")
            return index + 1, columns
    plain = [row for row in plain if len(row) >= 3]
    first = int(all(len(row) > 3 and row[0].isdigit() for row in plain))  # after a column of row numbers
    known = {column: sum(row[column] in KNOWN for row in plain) for column in range(first, first + 3)}
    if not any(known.values()):
        raise ZooError(f"{path}: cannot tell which column holds the relation; add the header `head, relation, tail`")
    relation = max(known, key=known.__getitem__)
    head, tail = (column for column in known if column != relation)
    return 0, [head, relation, tail]
