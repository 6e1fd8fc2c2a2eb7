"""Running a sweep's jobs, each as a ``zoo fit`` of its own."""

import io
import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import redirect_stderr

import psutil
import torch
import yaml

from zoo.cli.fit import IN_SWEEP, new_module
from zoo.cli.settings import splits_of
from zoo.cli.sweep.plan import Job, Row
from zoo.console import counted, note, progress
from zoo.encoders.precision import best_device
from zoo.errors import ZooError
from zoo.files import write_text
from zoo.runs.folder import is_run, locked, require_same_data

BYTES_PER_JOB = 3 * 2**30


def run_jobs(jobs: Sequence[Job], side_by_side: int | None) -> None:
    """Run them all, even if some fail."""
    if not jobs:
        return
    if side_by_side is not None and side_by_side < 1:
        raise ZooError("--jobs must be 1 or more")
    slots = min(side_by_side or _default_slots(jobs[0]), len(jobs))
    if slots > 1:
        _fill_cache(jobs)
    waiting, running, failed = list(jobs), dict[int, tuple[Job, subprocess.Popen]](), []
    try:
        with progress("Runs", len(jobs)) as advance:
            while waiting or running:
                for slot in range(slots):
                    if slot not in running and waiting:
                        running[slot] = waiting[0], _launch(waiting.pop(0), slot, slots)
                time.sleep(0.1)
                for slot, (job, process) in list(running.items()):
                    if process.poll() is not None:
                        del running[slot]
                        failed += [job] if process.returncode else []
                        note(f"{'Failed' if process.returncode else 'Finished'}: {job.folder}")
                        advance(1)
    finally:
        for _, process in running.values():
            process.kill()
    if failed:
        log = failed[0].beside(".log")
        reason = (log.read_text(encoding="utf-8", errors="replace").splitlines() or ["it was killed"])[-1]
        raise ZooError(
            f"{counted(len(failed), 'run')} failed; the same command goes on from here. {log} ends: {reason}"
        )


def _default_slots(job: Job) -> int:
    """A step of these small networks gains little from a second core, so a job per core is faster."""
    if job.config["trainer"]["devices"] != 1:
        return 1
    if _uses_gpu(job):
        return torch.cuda.device_count()
    return max(min(torch.get_num_threads(), psutil.virtual_memory().available // BYTES_PER_JOB), 1)


def _uses_gpu(job: Job) -> bool:
    return torch.cuda.is_available() and job.config["trainer"]["accelerator"] != "cpu"


def rehearse(rows: Sequence[Row]) -> None:
    """Read every row's data and build its network, so that a mistake stops the sweep before any training."""
    notes = io.StringIO()
    with redirect_stderr(notes):
        for row in rows:
            first = row.jobs[0]
            splits = splits_of(first.config)
            if is_run(first.folder):
                require_same_data(first.folder, splits.by_name)
            if not all(job.is_done for job in row.jobs):
                new_module(first.config, splits)
    for line in dict.fromkeys(notes.getvalue().splitlines()):  # rows share their data, and so its notes
        note(line)


def _fill_cache(jobs: Sequence[Job]) -> None:
    """Encode once with every core, or jobs that start together would each encode the same texts."""
    kinds = {json.dumps([job.config["model"]["encoder"], job.config["data"]["source"]]): job for job in reversed(jobs)}
    for job in kinds.values():
        splits = splits_of(job.config)
        network = new_module(job.config, splits)[0].network
        network.to("cpu" if job.config["trainer"]["accelerator"] == "cpu" else best_device())
        network.features(splits.everything + network.augment(splits.everything, random.Random(job.config["seed"])))


def _launch(job: Job, slot: int, slots: int) -> subprocess.Popen:
    job.folder.mkdir(parents=True, exist_ok=True)
    with locked(job.folder, wait=True):  # a job may outlive a sweep that was killed
        resume = is_run(job.folder)
    write_text(job.beside(".yaml"), yaml.safe_dump(job.config, sort_keys=False, allow_unicode=True))
    where = ["--resume", job.folder] if resume else ["--config", job.beside(".yaml"), "--out", job.folder]
    # The job imports what we import, and never a `datamodules` that happens to lie in this directory.
    environment = os.environ | {
        IN_SWEEP: "1",
        "PYTHONSAFEPATH": "1",
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
    }
    if slots > 1:
        environment["OMP_NUM_THREADS"] = environment["MKL_NUM_THREADS"] = str(max(torch.get_num_threads() // slots, 1))
    if slots > 1 and _uses_gpu(job):
        visible = os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")
        index = slot % torch.cuda.device_count()
        environment["CUDA_VISIBLE_DEVICES"] = visible[index] if any(visible) else str(index)
    with job.beside(".log").open("ab") as log:
        command = [sys.executable, "-m", "zoo", "fit", *map(str, where), "--test"]
        return subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
