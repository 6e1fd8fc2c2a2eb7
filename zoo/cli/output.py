"""Where results go."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

from rich.console import Console

from datamodules.formats.dis_writer import write_dis
from datamodules.formats.rs3_writer import write_rs3
from zoo.console import counted, is_first_process
from zoo.errors import ZooError
from zoo.files import replacing, write_text
from zoo.records import Record
from zoo.runs.folder import require_unused
from zoo.runs.report import Report
from zoo.tasks import DISCOURSE_TREE, Task
from zoo.views.scores import breakdown_table, score_table
from zoo.views.terminal import readable

SUFFIXES = {".html": "html", ".htm": "html", ".rs3": "rs3", ".dis": "dis", ".jsonl": "jsonl"}
TREE_WRITERS = {"rs3": write_rs3, "dis": write_dis}


def print_report(report: Report, title: str, as_json: bool) -> None:
    if not is_first_process():
        return
    if as_json:
        print(json.dumps(report.to_dict(), ensure_ascii=False))
        return
    print(f"\n{title}: {report.data}, {counted(len(report.gold), 'record')}")
    score_table(report.metrics).show()
    for name, rows in report.breakdowns.items():
        breakdown_table(name, rows).show()


def require_other_file(output: Path | None, inputs: Sequence[Path]) -> None:
    if output and output.is_file() and any(output.samefile(path) for path in inputs):
        raise ZooError(f"--output would replace the input, {output}; name another file")


def output_format(asked: str | None, output: Path | None) -> str:
    """What was asked for, or else what the file's name says, or else what suits a terminal or a pipe."""
    suffix = output.suffix.lower() if output else ""
    named = SUFFIXES.get(suffix)
    if suffix in (".csv", ".tsv", ".xlsx") or (asked and named not in (None, asked)):
        raise ZooError(
            f"answers are written as {asked or 'JSON Lines'}, not as {suffix}; name a .{asked or 'jsonl'} file"
        )
    return asked or named or ("text" if output is None and sys.stdout.isatty() else "jsonl")


def write_answers(answers: Iterable[Record], form: str, output: Path | None, title: str) -> None:
    if form in TREE_WRITERS:
        _write_trees(iter(answers), form, output)
        return
    with opened(output) as file:
        if form == "html":
            from zoo.views.html import write_page  # jinja2 is slow to import

            write_page(answers, file, title)
        elif form == "text":
            console = Console(file=file, width=None if file.isatty() else 100)
            for answer in answers:
                console.print(readable(answer), "")
        else:
            for answer in answers:
                print(answer.to_json(), file=file)


@contextmanager
def opened(path: Path | None) -> Iterator[TextIO]:
    """stdout, or a file that appears once it is whole."""
    if path is None:
        yield sys.stdout
        return
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        yield file


def require_trees(form: str, task: Task) -> None:
    if form in TREE_WRITERS and task is not DISCOURSE_TREE:
        raise ZooError(f"{form} holds discourse trees, not the answers of {task.name}")


def _write_trees(answers: Iterator[Any], form: str, output: Path | None) -> None:
    """A file holds one tree, so several need a folder."""
    trees = (answer for answer in answers if not hasattr(answer, "unanswered"))
    if output and (output.is_dir() or not output.suffix):
        require_unused(output)
        for number, tree in enumerate(trees, 1):
            name = re.sub(r"[^\w.-]+", "_", str(tree.id or ""))[:80]
            write_text(output / f"{number:04}{'-' * bool(name)}{name}.{form}", TREE_WRITERS[form](tree))
        return
    first_two = list(islice(trees, 2))
    if len(first_two) > 1:
        raise ZooError(f"a .{form} file holds one tree, and there are more; name a new folder as --output")
    for tree in first_two:
        with opened(output) as file:
            file.write(TREE_WRITERS[form](tree))
