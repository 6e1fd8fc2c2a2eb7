"""``zoo fit``."""

import os
from argparse import Namespace
from contextlib import nullcontext
from pathlib import Path

import yaml

from datamodules.module import RecordDataModule
from datamodules.samples import is_sample
from datamodules.sources import DataSettings, Splits
from zoo.cli.output import print_report
from zoo.cli.settings import layered_config, resolve, settings_parser
from zoo.console import counted, is_first_process, note
from zoo.encoders import FeatureCache
from zoo.errors import ZooError
from zoo.files import write_json
from zoo.metrics.bootstrap import resampled_scores
from zoo.presets import Config, model_names, read_preset
from zoo.runs import folder as run_folder
from zoo.runs import weights
from zoo.runs.build import network_class, start_network
from zoo.runs.report import Report
from zoo.runs.training import Training, evaluate
from zoo.tasks.module import TaskModule
from zoo.tasks.optimizer import OptimizerSettings

SPLITS = ("train", "validation", "test")
# Set for the jobs of a sweep, which `zoo test` must never take for the newest fit.
IN_SWEEP = "ZOO_IN_SWEEP"
BOOTSTRAP = "test_bootstrap.json"


def run(arguments: Namespace) -> None:
    flags = ([f"--data={arguments.data}"] if arguments.data else []) + arguments.flags
    layered = (
        _resumed_config(arguments)
        if arguments.resume
        else layered_config(arguments.model, arguments.preset, arguments.config)
    )
    if arguments.help_settings:
        settings_parser(layered["model"]["class_path"]).print_help()
        return
    config = resolve(layered, flags)
    if arguments.print_config:
        print(yaml.safe_dump(config, sort_keys=False, allow_unicode=True), end="")
        return
    if arguments.resume and (
        changed := [key for key in config if key not in ("trainer", "patience") and config[key] != layered[key]]
    ):
        raise ZooError(f"a resumed run keeps its {changed[0]} settings; only --trainer.x and --patience may change")
    if arguments.out and not arguments.resume and is_first_process():
        run_folder.require_unused(arguments.out)
    _note_if_sample(config)
    report, title, folder = fit(config, arguments.resume or arguments.out, bool(arguments.resume), arguments.test)
    print_report(report, title, arguments.json)
    note(f"Saved in {folder}." + ("" if arguments.test else f" Next: zoo test --run {folder}"))
    _note_if_sample(config)


def splits_of(config: Config) -> Splits:
    return Splits(network_class(config["model"]["class_path"]).task, DataSettings(**config["data"]), config["seed"])


def fit(config: Config, folder: Path | None, resume: bool, then_test: bool) -> tuple[Report, str, Path]:
    """Train into the folder, and return the last report, its title and the folder."""
    splits = splits_of(config)
    fingerprints = {split: run_folder.fingerprint(getattr(splits, split)) for split in SPLITS}
    if folder and resume and run_folder.read_run(folder)[1] != fingerprints:
        raise ZooError(f"the data in {splits.settings.source} have changed since this run began, so it cannot go on")
    _note_data(config, splits)
    module, config = _new_module(config, splits)
    data = RecordDataModule(
        splits.train,
        splits.validation,
        splits.test,
        splits.settings.batch_size,
        splits.settings.eval_batch_size,
        config["seed"],
    )
    description = weights.Description(config["name"], config["preset"], splits.settings.source, config["model"])

    writes = is_first_process()
    folder = folder or (run_folder.new_folder(config["name"]) if writes else run_folder.RUNS)
    training = Training(module, config, folder)
    with run_folder.locked(folder) if writes else nullcontext():
        if writes:
            run_folder.start(folder, config, fingerprints)
        note(f"Run folder: {folder}")
        training.run(data, resume)
        report, answers = evaluate(training.trainer, module, data, "validation", splits.validation, description)
        title = (
            f"Validation at epoch {training.best.history[training.best.best]['epoch']}"
            if training.best.history
            else "Validation"
        )
        if writes:
            report.save(folder, "validation", answers)
            weights.save(folder, module.network, description)
            if IN_SWEEP not in os.environ:
                run_folder.remember(folder)
        if then_test:
            title, (report, answers) = (
                "Test",
                evaluate(training.trainer, module, data, "test", splits.test, description),
            )
        if then_test and writes:
            headline, draws = splits.task.headlines[0], int(fingerprints["test"]["sha256"][:8], 16)
            write_json(
                folder / BOOTSTRAP,
                resampled_scores(module.metric.scorer, splits.test[: len(answers)], answers, headline, draws),
            )
            report.save(folder, "test", answers)
    return report, title, folder


def _new_module(config: Config, splits: Splits) -> tuple[TaskModule, Config]:
    network, settings = start_network(config["model"], splits.train, config["seed"])
    network.encoder.cache = FeatureCache()
    scorer = network.scorer([*splits.train, *splits.validation, *splits.test])
    if config["monitor"] not in (None, *(figures := scorer.score([], []))):
        raise ZooError(f"--monitor must be one of {', '.join(figures)}")
    if 0 in (config["trainer"]["max_epochs"], config["trainer"]["max_steps"], config["trainer"]["limit_train_batches"]):
        raise ZooError("these trainer settings would train nothing")
    return TaskModule(network, scorer, OptimizerSettings(**config["optimizer"])), config | {"model": settings}


def _resumed_config(arguments: Namespace) -> Config:
    config, _ = run_folder.read_run(arguments.resume)
    if arguments.config or arguments.out not in (None, arguments.resume):
        raise ZooError("a resumed run keeps its own config and folder; leave out --config and --out")
    if arguments.model not in (None, config["name"]) or arguments.preset not in (None, config["preset"]):
        raise ZooError(f"{arguments.resume} is a run of {config['name']} with the preset {config['preset']}")
    return config


def _note_data(config: Config, splits: Splits) -> None:
    sizes = ", ".join(f"{len(getattr(splits, split)):,} {split}" for split in SPLITS)
    note(f"Fitting {config['name']}, preset {config['preset']}, on {splits.settings.source}: {sizes}.")
    seen = {record.input_key for record in splits.train}
    for split in SPLITS[1:]:
        if repeats := sum(record.input_key in seen for record in getattr(splits, split)):
            note(f"The training split also holds {counted(repeats, f'{split} record')}.")


def _note_if_sample(config: Config) -> None:
    if is_sample(config["data"]["source"]):
        advice = "Name real data with --data."
        if (name := config["name"]) in model_names():
            corpus = read_preset(name, config["preset"])["about"]["corpus"]
            preset = "" if config["preset"] == "default" else f" --preset {config['preset']}"
            advice = f"For the real corpus: zoo fit --model {name}{preset} --data {corpus}"
        note(f"This run uses the small bundled sample, so its scores mean little. {advice}")
