"""Records to predict on, one at a time, with fields that the user gives once for all of them."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from datamodules.formats import file_rows, formats_of, json_records, text_rows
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
    lines, first = chain(opening, rest), next(filter(str.strip, opening), "")
    if _is_object(first):
        return _json_lines(lines, path, formats)
    if columns and not json_records.looks_like_json("\n".join(opening)):
        if given and not any(map(columns.is_header, opening)) and path.suffix.lower() not in (".csv", ".tsv"):
            return _plain_lines(lines, path, columns)
        opening += islice(rest, WHOLE_LINES)
        lines = chain(opening, rest)
        if given or (len(opening) > WHOLE_LINES and any(map(columns.is_header, opening[:HEADER_WITHIN]))):
            return read_separated(lines, path, columns)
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
        return isinstance(json.loads(line, strict=False), dict)
    except (ValueError, RecursionError):
        return False
