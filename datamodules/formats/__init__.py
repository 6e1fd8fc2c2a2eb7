"""Any supported file to records. The content decides the format, since corpora all call themselves ``.txt``."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from datamodules.formats import json_records, rr, stance, tables
from zoo.errors import ZooError
from zoo.files import read_text
from zoo.records import Record
from zoo.tasks import Task

Rows = Iterator[tuple[int, Any]]
"""The line on which each record starts, and its fields."""

TEXT_READERS: dict[str, Callable[[str, Path], Rows]] = {"argument_pairs": rr.read_columns, "stance": stance.read_table}
TABLE_COLUMNS = {"stance": stance.COLUMNS}


def read_records(path: Path, task: Task, encoding: str | None = None) -> list[Record]:
    records = [task.record.parse(fields, f"{path}:{line}") for line, fields in _rows(path, task, encoding)]
    if not records:
        raise ZooError(f"{path} holds no records")
    return records


def _rows(path: Path, task: Task, encoding: str | None) -> Rows:
    if path.suffix.lower() == ".xlsx" and task.name in TABLE_COLUMNS:
        yield from tables.read_workbook(path, TABLE_COLUMNS[task.name])
        return
    text = read_text(path, encoding)
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson") or json_records.looks_like_json(text):
        for line, fields in json_records.read_objects(text, path):
            yield line, rr.from_mlmc(fields, f"{path}:{line}") if rr.is_mlmc(fields) else fields
    else:
        yield from TEXT_READERS[task.name](text, path)
