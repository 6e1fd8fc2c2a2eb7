"""Records to predict on, one at a time, with fields that the user gives once for all of them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from datamodules.formats import JSON_SUFFIXES, file_rows, formats_of, json_records, text_rows
from datamodules.formats.base import Formats, Rows
from datamodules.formats.tables import HEADER_WITHIN, Columns, read_separated
from zoo.errors import ZooError
from zoo.files import read_lines
from zoo.records import Record
from zoo.tasks import Task

# A longer table is read as it comes, without the mending that the readers of known corpora do.
WHOLE_LINES = 20_000


def stream_records(path: Path, task: Task, given: Mapping[str, str]) -> Iterator[Record | ZooError]:
    """A bad record gives its error in its place. A record's own fields win over those given."""
    for line, fields in _rows(path, formats_of(task), given):
        try:
            if isinstance(fields, ZooError):
                raise fields
            yield task.record.parse(_with(given, fields), f"{path}:{line}")
        except ZooError as error:
            yield error


def _with(given: Mapping[str, str], fields: Any) -> Any:
    if not isinstance(fields, Mapping):
        return fields
    own = {str(name).strip().lower() for name, value in fields.items() if value}
    return {**fields, **{name: value for name, value in given.items() if name not in own}}


def _rows(path: Path, formats: Formats, given: Mapping[str, str]) -> Rows:
    columns = formats.columns
    if columns and given:
        columns = Columns(
            columns.names, [field for field in columns.required if field not in given] or columns.required
        )
    if path.suffix.lower() == ".xlsx":
        return file_rows(path, replace(formats, columns=columns), None)
    rest = read_lines(path)
    opening = list(islice(rest, HEADER_WITHIN))
    lines, suffix = chain(opening, rest), path.suffix.lower()
    filled = list(filter(str.strip, opening))
    if any(map(_is_object, filled if suffix in (".jsonl", ".ndjson") else filled[:1])):
        return _json_lines(lines, path, formats)
    if columns and suffix not in JSON_SUFFIXES and not json_records.looks_like_json("\n".join(opening)):
        is_table = suffix in (".csv", ".tsv")
        # In plain text, a post such as "Like, comment, share" must not pass for a header.
        candidates = [
            line for i, line in enumerate(filled) if is_table or "\t" in line or (i == 0 and columns.names_all(line))
        ]
        has_header = any(map(columns.is_header, candidates))
        if given and not (has_header or is_table):
            return _plain_lines(lines, path, columns)
        opening += islice(rest, WHOLE_LINES)
        lines = chain(opening, rest)
        if given or (has_header and (is_table or len(opening) > WHOLE_LINES)):
            return read_separated(lines, path, columns, errors_as_rows=True)
    return text_rows("\n".join(lines), path, formats)


def _plain_lines(lines: Iterable[str], path: Path, columns: Columns) -> Rows:
    """Each line is the one field that the user has not given."""
    if len(columns.required) > 1:
        raise columns.missing(path)
    return ((number, {columns.required[0]: line.strip()}) for number, line in enumerate(lines, 1) if line.strip())


def _json_lines(lines: Iterable[str], path: Path, formats: Formats) -> Rows:
    for number, line in enumerate(lines, 1):
        try:
            for _, value in json_records.read_objects(line, path, number):
                yield from ((number, fields) for fields in formats.from_json(value, f"{path}:{number}"))
        except ZooError as error:
            yield number, error


def _is_object(line: str) -> bool:
    try:
        return line.startswith("{") and isinstance(json.loads(line, strict=False), dict)
    except (ValueError, RecursionError):
        return False
