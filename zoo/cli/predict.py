"""``zoo predict``."""

import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from datamodules.formats import read_records
from zoo.cli.choice import choose_weights
from zoo.cli.output import require_other_file
from zoo.console import counted, note, progress
from zoo.errors import ZooError
from zoo.files import replacing
from zoo.runs.predictor import Predictor


def run(arguments: Namespace) -> None:
    source = Path("/dev/stdin") if str(arguments.input) == "-" else arguments.input
    if not source.exists():
        raise ZooError(f"no such file: {source}")
    require_other_file(arguments.output, [source])
    network, description, _ = choose_weights(arguments, arguments.flags, newest_first=False)
    records = read_records(source, network.task)
    network.check(records)
    shortened = 0
    with _opened(arguments.output) as output, progress("Predicting", len(records)) as advance:
        for answer in Predictor(network, description, arguments.device).stream(records):
            print(answer.to_json(), file=output)
            shortened += hasattr(answer, "shortened")
            advance(1)
    where = f" in {arguments.output}" if arguments.output else ""
    note(f"Answered {counted(len(records), 'record')} of {source}{where}.")
    if shortened:
        note(f"The encoder read only part of {counted(shortened, 'record')}; each says so under `shortened`.")


@contextmanager
def _opened(path: Path | None) -> Iterator[TextIO]:
    if path is None:
        yield sys.stdout
        return
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        yield file
