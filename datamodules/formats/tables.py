"""Tables as people save them: CSV with any common separator, TSV, or xlsx, with or without a title above the header."""

import csv
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from zoo.console import counted, note
from zoo.errors import ZooError

SEPARATORS = ("\t", ",", ";", "|", "，")
HEADER_WITHIN, BLOCK_LINES = 30, 20_000
QUOTED = re.compile(r'"(?:[^"]|"")*"')
csv.field_size_limit(2**31 - 1)  # records state their own limits

Row = tuple[int, list[str]]
"""The line on which a row starts, and its cells."""


class Columns:
    """The fields of a record, each with the headers that may name it, the likeliest first."""

    def __init__(self, names: Mapping[str, Sequence[str]], required: Sequence[str]) -> None:
        self.names, self.required = names, required

    def fields(self, header: Sequence[str]) -> list[str] | None:
        """A field name per column, or None if this row is not a header. Unknown columns keep their names."""
        plain = [re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", cell).casefold()) for cell in header]
        fields = [cell.strip() for cell in header]
        for field, names in self.names.items():
            if name := next((name for name in (field, *names) if name in plain), None):
                fields = [field if cell == name else old for cell, old in zip(plain, fields, strict=True)]
        return fields if all(field in fields for field in self.required) else None

    def names_all(self, line: str) -> bool:
        """Whether every cell is the name of a field."""
        return any(set(self.fields(_cells(line, separator)) or [""]) <= set(self.names) for separator in SEPARATORS)

    def is_header(self, line: str) -> bool:
        return any(self.fields(_cells(line, separator)) for separator in SEPARATORS)

    def missing(self, path: Path) -> ZooError:
        wanted = " and ".join(f"{field} (or {', '.join(self.names[field][:3])})" for field in self.required)
        return ZooError(f"{path}: expected JSON, or a table whose header has the columns {wanted}")


def read_separated(
    text: str | Iterable[str], path: Path, columns: Columns, errors_as_rows: bool = False
) -> Iterator[tuple[int, Any]]:
    """``text`` may be a stream of lines. A row with too many cells raises its error, or else stands as it."""
    rest = iter(text.split("\n") if isinstance(text, str) else text)
    lines = list(islice(rest, HEADER_WITHIN))
    for start, line in enumerate(lines):
        for separator in SEPARATORS:
            if fields := columns.fields(_cells(line, separator)):
                _note_title(path, (line.strip(' ",;\t') for line in lines[:start]))
                widths = range(max(map(fields.index, columns.required)) + 1, len(fields) + 1)
                rows = _split(chain(lines[start + 1 :], rest), start + 2, separator, widths, path)
                return _records(rows, fields, columns.required, path, errors_as_rows)
    raise columns.missing(path)


def read_workbook(path: Path, columns: Columns) -> Iterator[tuple[int, dict[str, Any]]]:
    """Every sheet that has the header."""
    import openpyxl  # slow to import

    try:
        sheets = openpyxl.load_workbook(path, data_only=True).worksheets
    except (zipfile.BadZipFile, KeyError):
        raise ZooError(f"{path} is not an xlsx workbook") from None
    found = False
    for sheet in sheets:
        rows = [(line, [_spelt(cell) for cell in row]) for line, row in enumerate(sheet.iter_rows(values_only=True), 1)]
        for line, cells in islice(rows, HEADER_WITHIN):
            if fields := columns.fields(cells):
                _note_title(path, ("".join(cells) for _, cells in rows[: line - 1]))
                yield from _records(rows[line:], fields, columns.required, path)
                found = True
                break
        else:
            if len(sheets) > 1 and any(any(cells) for _, cells in rows):
                note(f"{path}: left out the sheet '{sheet.title}', which lacks the header.")
    if not found:
        raise columns.missing(path)


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t"), [])


def _split(lines: Iterator[str], first_line: int, separator: str, widths: range, path: Path) -> Iterator[Row]:
    number = first_line
    while separator == "\t" and (block := list(islice(lines, BLOCK_LINES))):
        if not all(line.count("\t") + 1 in widths for line in block if line.strip()):
            lines = chain(block, lines)
            break
        # Every line is a whole row, so a quotation mark that opens a tweet quotes nothing.
        yield from enumerate(([_unquoted(cell) for cell in line.split("\t")] for line in block), number)
        number = first_line = number + len(block)
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=separator, strict=True, skipinitialspace=separator != "\t"
    )
    try:
        for cells in reader:
            yield number, cells
            number = first_line + reader.line_num
    except csv.Error:
        raise ZooError(f"{path}:{number}: a quotation mark opens a cell and does not close it") from None


def _records(
    rows: Iterable[Row], fields: list[str], required: Sequence[str], path: Path, errors_as_rows: bool = False
) -> Iterator[tuple[int, Any]]:
    if repeated := [field for field in fields if field and fields.count(field) > 1]:
        raise ZooError(f"{path}: two columns are both named {repeated[0]}")
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(fields) :]):
            error = ZooError(
                f"{path}:{line}: {len(cells)} cells under {len(fields)} headers; quote text that holds the separator"
            )
            if not errors_as_rows:
                raise error
            yield line, error
        elif any(cell.strip() for cell in cells):
            named = zip(fields, (cell.strip() for cell in cells), strict=False)
            yield (
                line,
                {field or f"column {i}": cell for i, (field, cell) in enumerate(named, 1) if cell or field in required},
            )


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if QUOTED.fullmatch(cell) else cell


def _spelt(cell: Any) -> str:
    return "" if cell is None else str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _note_title(path: Path, lines: Iterable[str]) -> None:
    if count := sum(map(bool, lines)):
        note(f"{path}: passed over {counted(count, 'line')} above the header.")
