"""``zoo test``."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from datamodules.module import RecordDataModule
from datamodules.samples import SAMPLE
from datamodules.sources import DataSettings, Splits
from zoo.cli.choice import choose_weights
from zoo.cli.flags import apply_flags, new_parser
from zoo.cli.notes import note_overlap
from zoo.cli.output import opened, output_format, print_report, require_other_file
from zoo.cli.settings import absolute_source, splits_of
from zoo.console import counted, is_first_process, note
from zoo.encoders import FeatureCache
from zoo.errors import ZooError
from zoo.presets import Config, model_names, read_preset
from zoo.records import Record
from zoo.runs.folder import is_run, read_run, require_same_data, training_inputs
from zoo.runs.progress import ProgressNotes
from zoo.runs.report import write_records
from zoo.runs.trainer import add_trainer_arguments, build_trainer
from zoo.runs.training import evaluate
from zoo.runs.variants import require_variants, score_variant
from zoo.runs.weights import Description
from zoo.tasks.module import TaskModule
from zoo.views.html import write_errors


def run(arguments: Namespace) -> None:
    parser = new_parser()
    parser.add_argument("--data.eval_batch_size", type=int, default=DataSettings.eval_batch_size)
    add_trainer_arguments(parser)
    model_flags = [flag for flag in arguments.flags if flag.startswith("--model.")]
    config = apply_flags(parser, {}, [flag for flag in arguments.flags if flag not in model_flags])
    network, description, folder = choose_weights(arguments, model_flags, newest_first=True)
    network.encoder.cache = FeatureCache()

    run = folder if folder and is_run(folder) else None
    own_split = run if run and _means_own_split(arguments.data, description.data) else None
    source = description.data if own_split else arguments.data or _sample_for(description)
    splits = splits_of(read_run(own_split)[0]) if own_split else Splits(network.task, DataSettings(source), seed=0)
    gold: list[Record] = splits.test if own_split else splits.whole_or("test")
    if own_split:
        require_same_data(own_split, {"test": gold})
    variants = arguments.variant or (read_run(run)[0] if run else _preset(description)).get("data", {}).get(
        "variants", []
    )
    require_variants(network, variants)
    if arguments.save_variant and len(variants) != 1:
        raise ZooError("--save_variant needs exactly one --variant")
    for output in (arguments.output, arguments.save_variant):
        output_format("jsonl", output)
    for output in (arguments.output, arguments.save_variant, arguments.errors):
        require_other_file(output, [path for paths in splits.files.values() for path in paths])
    note(f"Scoring {counted(len(gold), 'record')} of {source}.")
    note_overlap(training_inputs(run) if run else set(), gold, "test")
    network.check(gold)

    trainer = build_trainer(config["trainer"], [ProgressNotes()])
    data = RecordDataModule(test=gold, eval_batch_size=DataSettings(**config["data"]).eval_batch_size)
    module = TaskModule(network, network.scorer(gold))
    report = evaluate(trainer, module, data, "test", gold, replace(description, data=source))
    for name in variants if is_first_process() else []:
        changed = score_variant(network.to(trainer.strategy.root_device), name, report)
        if arguments.save_variant:
            write_records(arguments.save_variant, changed)
    print_report(report, "Test", arguments.json)
    if is_first_process() and arguments.output:
        report.save_answers(arguments.output)
    if is_first_process() and arguments.errors:
        with opened(arguments.errors) as page:
            write_errors(
                report.gold, report.answers, report.scorer, report.metrics, page, f"{description.model} on {source}"
            )
        note(f"The errors are in {arguments.errors}.")
    if is_first_process() and own_split and len(report.gold) == len(gold):
        report.save(own_split, "test")


def _means_own_split(source: str | None, trained_on: str) -> bool:
    """The run's own corpus or folder means the part that the run held out. A single file is scored whole."""
    return not source or (absolute_source(source) == trained_on and not Path(trained_on).is_file())


def _preset(description: Description) -> Config:
    return read_preset(description.model, description.preset) if description.model in model_names() else {}


def _sample_for(description: Description) -> str:
    preset = _preset(description)
    corpus = preset["about"]["corpus"] if preset else "CORPUS"
    note(f"No --data given, so this is the small bundled sample. For real scores, add --data {corpus}")
    return preset.get("data", {}).get("source", SAMPLE)
