"""Any supported file to records. The content decides the format, since corpora all call themselves ``.txt``."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from datamodules.formats import json_records, tables
from datamodules.formats.base import Formats, Rows
from zoo.errors import ZooError
from zoo.files import read_text
from zoo.records import Record
from zoo.tasks import Task

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


def formats_of(task: Task) -> Formats:
    return import_module(f"{__name__}.{task.name}").FORMATS


def read_records(path: Path, task: Task, encoding: str | None = None) -> list[Record]:
    return read_files([(path, encoding)], task)


def read_files(files: Sequence[tuple[Path, str | None]], task: Task) -> list[Record]:
    """The records of these files, each with its encoding if it is known. Some may hold none, but not all."""
    formats = formats_of(task)
    records = [
        task.record.parse(fields, f"{path}:{line}")
        for path, encoding in files
        for line, fields in file_rows(path, formats, encoding)
    ]
    if not records:
        raise ZooError(f"{files[0][0]} holds no records")
    return records


def file_rows(path: Path, formats: Formats, encoding: str | None) -> Rows:
    if path.suffix.lower() == ".xlsx" and formats.columns:
        yield from tables.read_workbook(path, formats.columns)
        return
    yield from text_rows(read_text(path, encoding), path, formats)


def text_rows(text: str, path: Path, formats: Formats) -> Rows:
    if path.suffix.lower() in JSON_SUFFIXES or json_records.looks_like_json(text):
        for line, value in json_records.read_objects(text, path):
            yield from ((line, fields) for fields in formats.from_json(value, f"{path}:{line}"))
    else:
        yield from formats.read_text(text, path)
