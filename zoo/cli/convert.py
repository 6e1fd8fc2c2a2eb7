"""``zoo convert``."""

from argparse import Namespace

from datamodules.formats import read_files
from datamodules.sources import all_files
from zoo.tasks import find_task


def run(arguments: Namespace) -> None:
    task = find_task(arguments.task)
    for record in read_files([(path, None) for path in all_files(arguments.path, task)], task):
        print(record.to_json())
