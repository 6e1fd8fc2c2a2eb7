"""``zoo test``."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from jsonargparse import ArgumentParser

from datamodules.module import RecordDataModule
from datamodules.sources import SAMPLE, DataSettings, Splits
from zoo.cli.choice import choose_weights
from zoo.cli.output import print_report
from zoo.cli.settings import absolute_source, parse_sections
from zoo.console import counted, is_first_process, note
from zoo.encoders import FeatureCache
from zoo.errors import ZooError
from zoo.records import Record
from zoo.runs.folder import fingerprint, is_run, read_run
from zoo.runs.progress import ProgressNotes
from zoo.runs.report import write_answers
from zoo.runs.trainer import add_trainer_arguments, build_trainer
from zoo.runs.training import evaluate
from zoo.tasks import Task
from zoo.tasks.module import TaskModule


def run(arguments: Namespace) -> None:
    parser = ArgumentParser(exit_on_error=False, allow_abbrev=False)
    parser.add_class_arguments(DataSettings, "data")
    add_trainer_arguments(parser)
    config = parse_sections(parser, {"data": {"source": arguments.data or ""}}, arguments.flags)
    settings = DataSettings(**config["data"])
    network, description, folder = choose_weights(arguments, prefer_newest_run=True)
    network.encoder.cache = FeatureCache()

    own_split = is_run(folder) and not settings.source
    if own_split:
        source, gold = _own_test_split(folder, network.task)
    else:
        source = settings.source or SAMPLE
        gold = Splits(network.task, replace(settings, source=source), seed=0).whole_or_test()
        _note_other_data(source, description.data, chosen=bool(settings.source))
    note(f"Scoring {counted(len(gold), 'record')} of {source}.")

    trainer = build_trainer(config["trainer"], [ProgressNotes()])
    data = RecordDataModule(test=gold, eval_batch_size=settings.eval_batch_size)
    module = TaskModule(network, network.scorer(gold))
    report, answers = evaluate(trainer, module, data, "test", gold, replace(description, data=source))
    print_report(report, "Test", arguments.json)
    if is_first_process() and arguments.output:
        write_answers(arguments.output, answers)
    if is_first_process() and own_split:
        report.save(folder, "test", answers)


def _own_test_split(folder: Path, task: Task) -> tuple[str, list[Record]]:
    config, fingerprints = read_run(folder)
    source = config["data"]["source"]
    gold = Splits(task, DataSettings(**config["data"]), config["seed"]).test
    if fingerprint(gold) != fingerprints["test"]:
        raise ZooError(f"{source} has changed since the run, so its test split is gone; name the data with --data")
    return source, gold


def _note_other_data(source: str, trained_on: str, chosen: bool) -> None:
    if not chosen:
        note(f"No --data given, so this is the small bundled sample. For the real scores, add --data {trained_on}")
    elif absolute_source(source) == trained_on and (source == SAMPLE or Path(trained_on).is_file()):
        note("These weights were trained on most of this file. Leave out --data to score the held-out part alone.")
