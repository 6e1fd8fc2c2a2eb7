"""``zoo test``."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from datamodules.module import RecordDataModule
from datamodules.samples import SAMPLE, is_sample
from datamodules.sources import DataSettings, Splits
from zoo.cli.choice import choose_weights
from zoo.cli.flags import apply_flags, new_parser
from zoo.cli.output import print_report
from zoo.cli.settings import absolute_source
from zoo.console import counted, is_first_process, note
from zoo.encoders import FeatureCache
from zoo.errors import ZooError
from zoo.presets import model_names, read_preset
from zoo.records import Record
from zoo.runs.folder import fingerprint, is_run, read_run
from zoo.runs.progress import ProgressNotes
from zoo.runs.report import write_answers
from zoo.runs.trainer import add_trainer_arguments, build_trainer
from zoo.runs.training import evaluate
from zoo.runs.weights import Description
from zoo.tasks import Task
from zoo.tasks.module import TaskModule


def run(arguments: Namespace) -> None:
    parser = new_parser()
    parser.add_class_arguments(DataSettings, "data")
    add_trainer_arguments(parser)
    model_flags = [flag for flag in arguments.flags if flag.startswith("--model.")]
    config = apply_flags(
        parser,
        {"data": {"source": arguments.data or ""}},
        [flag for flag in arguments.flags if flag not in model_flags],
    )
    settings = DataSettings(**config["data"])
    network, description, folder = choose_weights(arguments, model_flags, newest_first=True)
    network.encoder.cache = FeatureCache()

    run = folder if folder and is_run(folder) and not settings.source else None
    if run:
        source, gold = _own_test_split(run, network.task)
    else:
        source = settings.source or _sample_for(description)
        gold = Splits(network.task, replace(settings, source=source), seed=0).whole_or_test()
    if (
        settings.source
        and absolute_source(source) == description.data
        and (is_sample(source) or Path(source).is_file())
    ):
        note("These weights were trained on most of this file. Leave out --data to score the held-out part alone.")
    note(f"Scoring {counted(len(gold), 'record')} of {source}.")

    trainer = build_trainer(config["trainer"], [ProgressNotes()])
    data = RecordDataModule(test=gold, eval_batch_size=settings.eval_batch_size)
    module = TaskModule(network, network.scorer(gold))
    report, answers = evaluate(trainer, module, data, "test", gold, replace(description, data=source))
    print_report(report, "Test", arguments.json)
    if is_first_process() and arguments.output:
        write_answers(arguments.output, answers)
    if is_first_process() and run:
        report.save(run, "test", answers)


def _own_test_split(folder: Path, task: Task) -> tuple[str, list[Record]]:
    config, fingerprints = read_run(folder)
    source = config["data"]["source"]
    gold = Splits(task, DataSettings(**config["data"]), config["seed"]).test
    if fingerprint(gold) != fingerprints["test"]:
        raise ZooError(f"{source} has changed since the run, so its test split is gone; name the data with --data")
    return source, gold


def _sample_for(description: Description) -> str:
    ours = description.model in model_names()
    preset = read_preset(description.model, description.preset) if ours else {}
    corpus = preset["about"]["corpus"] if ours else "CORPUS"
    note(f"No --data given, so this is the small bundled sample. For real scores, add --data {corpus}")
    return preset.get("data", {}).get("source", SAMPLE)
