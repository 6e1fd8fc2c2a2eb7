"""`zoo fit` from an empty cache, beside a plain implementation whose time is extrapolated from a few steps."""

import csv
import json
import random
import shutil
import statistics
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from plain import PLAIN
from timing import Cost, print_table, python, seconds
from workloads import ON_CPU, Workload, typical, with_cache

PLAIN_STEPS, LEAST_RECORDS = 2, 4


def fit(workload: Workload, data: str, run: Path, cache: Path) -> Cost:
    for folder in (run, cache):
        shutil.rmtree(folder, ignore_errors=True)
    flags = ["--model", workload.model, "--data", data, *workload.flags, "--out", run, ON_CPU]
    return python("-m", "zoo", "fit", *flags, **with_cache(cache))


def plain_seconds(workload: Workload, epochs: int) -> tuple[float, float]:
    """A training epoch; and a whole run, which also prepares its records and validates after every epoch."""
    network, splits, size = PLAIN[workload.model](), workload.splits, workload.config["data"]["batch_size"]
    optimizer = torch.optim.AdamW([weight for weight in network.parameters() if weight.requires_grad], lr=1e-6)

    def step(batch: list) -> None:
        optimizer.zero_grad()
        network.train().loss(batch).backward()
        optimizer.step()

    records = typical(splits.train, max(PLAIN_STEPS * size, LEAST_RECORDS))
    random.Random(0).shuffle(records)
    batches = [records[start : start + size] for start in range(0, len(records), size)]
    step(records[:1])
    stepping = sum(seconds(partial(step, batch)) for batch in batches) / len(records)
    with torch.no_grad():
        few = typical(records, max(size, LEAST_RECORDS))
        preparing = seconds(partial(network.eval().prepare, few)) / len(few)
        validating = seconds(partial(network.loss, few)) / len(few)
    train, validation = len(splits.train), len(splits.validation)
    epoch = stepping * train
    return epoch, preparing * (train + validation) + epochs * (epoch + validating * validation)


def rows(workloads: list[Workload], folder: Path) -> Iterator[list]:
    for workload in workloads:
        run, cache = workload.run_in(folder), folder / f"{workload.model}-cache"
        headline = workload.splits.task.headlines[0]  # this fetches the corpus, which is not to be timed
        sample, cold = (fit(workload, data, run, cache) for data in ("sample", workload.corpus))
        with (run / "history.csv").open() as file:
            epochs = [float(row["seconds"]) for row in csv.DictReader(file)]
        epoch, (plain_epoch, plain_run) = statistics.median(epochs), plain_seconds(workload, len(epochs))
        python("-m", "zoo", "test", "--run", run, ON_CPU, **with_cache(cache))
        score = 100 * json.loads((run / "test_metrics.json").read_text("utf-8"))["metrics"][headline]
        yield [
            *(workload.model, len(epochs), f"{score:.2f}", cold.seconds, plain_run, plain_run / cold.seconds),
            *(epoch, plain_epoch, plain_epoch / epoch, cold.gibibytes, sample.seconds),
        ]


def report(workloads: list[Workload], folder: Path) -> None:
    header = ["model", "epochs", "test score", "cold run, s", "plain, s", "ratio", "warm epoch, s", "plain, s", "ratio"]
    print_table([*header, "GiB", "on the sample, s"], rows(workloads, folder))
