"""``zoo convert``."""

from argparse import Namespace

from datamodules.formats import read_records
from datamodules.sources import files_by_split
from zoo.tasks import find_task


def run(arguments: Namespace) -> None:
    task = find_task(arguments.task)
    paths = [path for split in files_by_split(arguments.path, task).values() for path in split]
    for record in [record for path in paths for record in read_records(path, task)]:
        print(record.to_json())
