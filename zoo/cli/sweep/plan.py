"""The rows of a sweep, and the runs behind each."""

import json
import re
from argparse import Namespace
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import xxhash
import yaml

from zoo.cli.fit import BOOTSTRAP, SPLITS, splits_of
from zoo.cli.settings import layered_config, resolve
from zoo.errors import ZooError
from zoo.presets import Config
from zoo.runs.folder import fingerprint, is_run, read_run
from zoo.tasks import Task

SWEEPS = Path("sweeps")
SWEEP_KEYS = ("seeds", "folds", "vary", "rows")
SECTIONS = ("model", "data", "optimizer", "trainer")


@dataclass
class Job:
    config: Config
    folder: Path

    @property
    def is_done(self) -> bool:
        return (self.folder / BOOTSTRAP).is_file() and (self.folder / "test_metrics.json").is_file()

    def beside(self, suffix: str) -> Path:
        """The job's config and log lie beside its run folder, which ``zoo fit`` wants empty."""
        return self.folder.with_name(self.folder.name + suffix)


@dataclass
class Row:
    name: str
    """The preset and the sweep file's name for the row, as far as they tell rows apart."""
    varied: dict[str, Any]
    jobs: list[Job]

    @property
    def label(self) -> str:
        return _label(self.name, self.varied)


@dataclass
class Plan:
    task: Task
    folder: Path
    rows: list[Row]


def make_plan(arguments: Namespace) -> Plan:
    """Every row is checked here, so that a typo stops the sweep before any training."""
    presets = arguments.preset.split(",") if arguments.preset else [None]
    section = layered_config(arguments.model, presets[0], arguments.config).get("sweep", {})
    if unknown := [key for key in section if key not in SWEEP_KEYS]:
        raise ZooError(f"the sweep section has no setting '{unknown[0]}'; choose from {', '.join(SWEEP_KEYS)}")
    seeds = section.get("seeds", 1) if arguments.seeds is None else arguments.seeds
    folds = section.get("folds") if arguments.folds is None else arguments.folds
    if seeds < 1 or (folds is not None and folds < 2):
        raise ZooError("a sweep needs at least 1 seed, and at least 2 folds if any")
    vary = section.get("vary", {}) | dict(map(_parse_vary, arguments.vary))
    presets = vary.pop("preset", presets)
    named_rows = section.get("rows") or {"": {}}

    shared = ([f"--data={arguments.data}"] if arguments.data else []) + arguments.flags
    drafts = []
    for preset, (name, changes), values in product(presets, named_rows.items(), product(*vary.values())):
        varied = dict(zip(vary, values, strict=True))
        layered = layered_config(arguments.model, preset, arguments.config)
        own = [_flag(key, value, layered) for key, value in ((changes or {}) | varied).items()]
        config = resolve(layered, [*shared, *own])
        name = ", ".join(filter(None, [preset if len(presets) > 1 else "", str(name)]))
        drafts.append((name or ("" if varied else config["preset"]), varied, config))

    folder = arguments.out or SWEEPS / f"{drafts[0][2]['name']}-{_digest([drafts, folds])}"
    rows = [
        Row(name, varied, _jobs(config, seeds, folds, folder, _label(name, varied))) for name, varied, config in drafts
    ]
    if len({row.jobs[0].folder for row in rows}) < len(rows):
        raise ZooError("two rows of the sweep are the same")
    for row in rows:
        _check_data_unchanged(row.jobs[0])
    return Plan(splits_of(drafts[0][2]).task, folder, rows)


def _jobs(config: Config, seeds: int, folds: int | None, folder: Path, label: str) -> list[Job]:
    # The digest keeps a restarted sweep from taking runs with other settings for its own.
    row_folder = folder / f"{re.sub(r'[^A-Za-z0-9.]+', '-', label).strip('-.')[:60]}-{_digest([config, folds])}"
    jobs = []
    for seed, fold in product(range(config["seed"], config["seed"] + seeds), range(folds or 1)):
        data = config["data"] | ({"folds": folds, "fold": fold} if folds else {})
        jobs.append(
            Job(
                config | {"seed": seed, "data": data},
                row_folder / (f"seed{seed}-fold{fold}" if folds else f"seed{seed}"),
            )
        )
    return jobs


def _check_data_unchanged(job: Job) -> None:
    if is_run(job.folder):
        splits = splits_of(job.config)
        if read_run(job.folder)[1] != {split: fingerprint(getattr(splits, split)) for split in SPLITS}:
            raise ZooError(f"{splits.settings.source} has changed since {job.folder} ran; name a new folder with --out")


def _parse_vary(text: str) -> tuple[str, list[Any]]:
    key, _, values = text.lstrip("-").partition("=")
    try:
        parsed = yaml.safe_load(f"[{values}]")
    except yaml.YAMLError:
        parsed = []
    if not parsed:
        raise ZooError(f"--vary takes KEY=A,B,C, such as model.layers=1,2,3, and not '{text}'")
    return key, parsed


def _flag(key: str, value: Any, config: Config) -> str:
    if key not in (*config, *SECTIONS, "seed", "patience", "monitor") and key.partition(".")[0] not in SECTIONS:
        key = f"model.{key}"
    return f"--{key}={_spelt(value)}"


def _spelt(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _label(name: str, varied: dict[str, Any]) -> str:
    return ", ".join(filter(None, [name, *(f"{key}={_spelt(value)}" for key, value in varied.items())]))


def _digest(value: Any) -> str:
    return xxhash.xxh32_hexdigest(json.dumps(value, sort_keys=True).encode())
