"""Run folders: making one, reading one, and finding the newest."""

import hashlib
import itertools
import platform
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from zoo.errors import ZooError
from zoo.files import cache_folder, read_json, read_text, write_json, write_text
from zoo.presets import Config, read_config
from zoo.records import Record

FORMAT = 1
RUNS = Path("runs")
CONFIG, FACTS, DESCRIPTION, CHECKPOINT = "config.yaml", "run.json", "model.json", "checkpoints/last.ckpt"
TRAINING_INPUTS, BOOTSTRAP, LOCK = "training_inputs.txt", "test_bootstrap.json", ".lock"
LIBRARIES = ("discourse-zoo", "torch", "lightning", "transformers", "torch-geometric")


def check_format(fields: Any, folder: Path) -> None:
    found = fields.get("format") if isinstance(fields, dict) else None
    if not isinstance(found, int):
        raise ZooError(f"{folder} was not written by this package")
    if found > FORMAT:
        raise ZooError(f"{folder} has format {found}, and this version reads up to {FORMAT}; upgrade discourse-zoo")


def require_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(path.name != LOCK for path in folder.iterdir())):
        raise ZooError(f"{folder} exists and is never overwritten; name another folder")


def fingerprint(records: Sequence[Record]) -> dict[str, Any]:
    digest = hashlib.sha256()
    for record in records:
        digest.update(record.to_json().encode())
    return {"records": len(records), "sha256": digest.hexdigest()}


def new_folder(model: str) -> Path:
    """Make an empty folder under ``runs/<model>``, named by the time."""
    name = datetime.now().strftime("%Y%m%d-%H%M%S")
    for attempt in itertools.count(1):
        folder = RUNS / model / (name if attempt == 1 else f"{name}-{attempt}")
        with suppress(FileExistsError):
            folder.mkdir(parents=True)
            break
    return folder


def start(folder: Path, config: Config, splits: Mapping[str, Sequence[Record]]) -> None:
    versions = {"python": platform.python_version()} | {library: version(library) for library in LIBRARIES}
    write_text(folder / CONFIG, yaml.safe_dump(config, sort_keys=False, allow_unicode=True))
    write_text(folder / TRAINING_INPUTS, "".join(f"{record.input_key}\n" for record in splits["train"]))
    data = {split: fingerprint(records) for split, records in splits.items()}
    write_json(folder / FACTS, {"format": FORMAT, "versions": versions, "data": data})


def read_run(folder: Path) -> tuple[Config, dict[str, Any]]:
    """A run's config, and the fingerprint of each split."""
    if not is_run(folder):
        raise ZooError(f"{folder} is not a run folder: it has no {FACTS}")
    facts = read_json(folder / FACTS)
    check_format(facts, folder)
    return read_config(folder / CONFIG), facts["data"]


def require_same_data(folder: Path, splits: Mapping[str, Sequence[Record]]) -> None:
    config, stored = read_run(folder)
    if any(fingerprint(records) != stored[split] for split, records in splits.items()):
        raise ZooError(f"{config['data']['source']} has changed since the run in {folder}, so its splits are gone")


def training_inputs(folder: Path) -> set[str]:
    """The ``input_key`` of each record that the run trained on."""
    return set(read_text(folder / TRAINING_INPUTS, "utf-8").split())


def forget_test(folder: Path) -> None:
    """Test results must not outlive the weights that gave them."""
    for name in ("test_metrics.json", "test_predictions.jsonl", BOOTSTRAP):
        (folder / name).unlink(missing_ok=True)


def is_run(folder: Path) -> bool:
    return (folder / FACTS).is_file()


def is_finished(folder: Path) -> bool:
    return (folder / DESCRIPTION).is_file()


@contextmanager
def locked(folder: Path, wait: bool = False) -> Iterator[None]:
    """Keep a second job out of a run folder."""
    lock = FileLock(folder / LOCK, timeout=-1 if wait else 0)
    try:
        lock.acquire()
    except Timeout:
        raise ZooError(f"another job is working in {folder}") from None
    try:
        yield
    finally:
        lock.release()


def remember(folder: Path) -> None:
    """Let ``zoo test``, called from this directory, find a run that ``--out`` put elsewhere."""
    _remembered().parent.mkdir(parents=True, exist_ok=True)
    with _remembered().open("a", encoding="utf-8") as file:
        file.write(f"{folder.resolve()}\n")


def _remembered() -> Path:
    return cache_folder() / "runs" / hashlib.sha256(bytes(Path.cwd())).hexdigest()[:16]


def newest_run(model: str, preset: str | None) -> Path | None:
    folders = list((RUNS / model).glob("*"))
    if _remembered().is_file():
        folders += map(Path, _remembered().read_text(encoding="utf-8").splitlines())
    finished = [folder for folder in folders if is_run(folder) and is_finished(folder)]
    for folder in sorted(finished, key=lambda folder: -(folder / DESCRIPTION).stat().st_mtime_ns):
        description = read_json(folder / DESCRIPTION)
        if description["model"] == model and preset in (None, description["preset"]):
            return folder
    return None
