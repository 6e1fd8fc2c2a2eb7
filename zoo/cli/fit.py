"""``zoo fit``."""

import os
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

import yaml

from datamodules.module import RecordDataModule
from datamodules.sources import SPLITS, Splits
from zoo.cli.notes import note_if_sample, note_overlap
from zoo.cli.output import print_report
from zoo.cli.settings import config_to_go_on, data_flags, layered_config, resolve, settings_parser, splits_of
from zoo.console import is_first_process, note
from zoo.encoders import FeatureCache
from zoo.errors import ZooError
from zoo.files import write_json
from zoo.metrics.bootstrap import resampled_scores
from zoo.presets import Config
from zoo.runs import folder as run_folder
from zoo.runs import weights
from zoo.runs.report import Report
from zoo.runs.start import start_network
from zoo.runs.training import Training, evaluate
from zoo.runs.variants import require_variants, score_variant
from zoo.tasks.module import TaskModule
from zoo.tasks.optimizer import OptimizerSettings

# Set for the jobs of a sweep, which `zoo test` must never take for the newest fit.
IN_SWEEP = "ZOO_IN_SWEEP"


def run(arguments: Namespace) -> None:
    if arguments.resume:
        config = _resumed_config(arguments)
    elif arguments.start_from:
        config = resolve(config_to_go_on(arguments), data_flags(arguments))
    else:
        config = resolve(layered_config(arguments.model, arguments.preset, arguments.config), data_flags(arguments))
    if arguments.help_settings:
        settings_parser(config["model"]["class_path"]).print_help()
    elif arguments.print_config:
        print(yaml.safe_dump(config, sort_keys=False, allow_unicode=True), end="")
    else:
        if arguments.out and not arguments.resume and is_first_process():
            run_folder.require_unused(arguments.out)
        note_if_sample(config)
        _fit(config, arguments)
        note_if_sample(config)


def new_module(config: Config, splits: Splits) -> tuple[TaskModule, Config]:
    """A module ready to train on these splits, and the config with the network's settings completed."""
    network, settings = start_network(config["model"], splits.train, config["seed"], config["start_from"])
    network.encoder.cache = FeatureCache()
    network.check(splits.everything)
    require_variants(network, splits.settings.variants)
    scorer = network.scorer(splits.everything)
    if config["monitor"] not in (None, *(figures := scorer.score([], []))):
        raise ZooError(f"--monitor must be one of {', '.join(figures)}")
    return TaskModule(network, scorer, OptimizerSettings(**config["optimizer"])), config | {"model": settings}


def _fit(config: Config, arguments: Namespace) -> None:
    splits, folder = splits_of(config), arguments.resume or arguments.out
    if arguments.resume:
        run_folder.require_same_data(folder, splits.by_name)
    _note_data(config, splits)
    module, config = new_module(config, splits)
    sizes = splits.settings.batch_size, splits.settings.eval_batch_size
    data = RecordDataModule(splits.train, splits.validation, splits.test, *sizes, seed=config["seed"])
    description = weights.Description(config["name"], config["preset"], splits.settings.source, config["model"])

    writes = is_first_process()
    folder = folder or (run_folder.new_folder(config["name"]) if writes else run_folder.RUNS)
    training = Training(module, config, folder)
    with run_folder.locked(folder) if writes else nullcontext():
        if writes:
            run_folder.start(folder, config, splits.by_name)
        note(f"Run folder: {folder}")
        training.run(data, resume=bool(arguments.resume))
        report = evaluate(training.trainer, module, data, "validation", splits.validation, description)
        if writes:
            run_folder.forget_test(folder)
            report.save(folder, "validation")
            weights.save(folder, module.network, description)
        if writes and IN_SWEEP not in os.environ:
            run_folder.remember(folder)
        if arguments.test:
            report = evaluate(training.trainer, module, data, "test", splits.test, description)
        if arguments.test and writes:
            for name in splits.settings.variants:
                score_variant(module.network.to(training.trainer.strategy.root_device), name, report)
            _save_test(report, splits.task.headlines[0], folder)
    print_report(report, "Test" if arguments.test else "Validation", arguments.json)
    note(f"Saved in {folder}." + ("" if arguments.test else f" Next: zoo test --run {folder}"))


def _save_test(report: Report, headline: str, folder: Path) -> None:
    """With the bootstrap samples that a sweep compares. Runs on the same test records draw the same ones."""
    draws = int(run_folder.fingerprint(report.gold)["sha256"][:8], 16)
    samples = resampled_scores(report.scorer, report.gold, report.answers, headline, draws)
    write_json(folder / run_folder.BOOTSTRAP, samples)
    report.save(folder, "test")


def _resumed_config(arguments: Namespace) -> Config:
    stored, _ = run_folder.read_run(arguments.resume)
    if arguments.config or arguments.out not in (None, arguments.resume):
        raise ZooError("a resumed run keeps its own config and folder; leave out --config and --out")
    if arguments.model not in (None, stored["name"]) or arguments.preset not in (None, stored["preset"]):
        raise ZooError(f"{arguments.resume} is a run of {stored['name']} with the preset {stored['preset']}")
    before, config = resolve(stored, []), resolve(stored, data_flags(arguments))
    if changed := [key for key in config if key not in ("trainer", "patience") and config[key] != before[key]]:
        raise ZooError(f"a resumed run keeps its {changed[0]} settings; only --trainer.x and --patience may change")
    return config


def _note_data(config: Config, splits: Splits) -> None:
    sizes = ", ".join(f"{len(records):,} {split}" for split, records in splits.by_name.items())
    note(f"Fitting {config['name']}, preset {config['preset']}, on {splits.settings.source}: {sizes}.")
    trained_on = {record.input_key for record in splits.train}
    for split in SPLITS[1:]:
        note_overlap(trained_on, splits.by_name[split], split)
