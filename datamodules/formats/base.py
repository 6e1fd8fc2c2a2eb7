"""What each task's module in this folder offers, as ``FORMATS``."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from datamodules.formats.tables import Columns

Rows = Iterator[tuple[int, Any]]
"""The line on which each record starts, and its fields."""

COMMON_SUFFIXES = (".jsonl", ".ndjson", ".json", ".txt", ".tsv", ".csv", ".xlsx")


@dataclass(frozen=True)
class Formats:
    read_text: Callable[[str, Path], Rows]
    """Reads any text that is not JSON."""
    from_json: Callable[[Any, str], Iterable[Any]] = lambda value, origin: [value]
    """The records in one JSON value, which may be in a corpus's own layout."""
    columns: Columns | None = None
    """The header of a workbook, if the task has tables."""
    suffixes: tuple[str, ...] = COMMON_SUFFIXES
    """Those of the files to take from a folder."""
