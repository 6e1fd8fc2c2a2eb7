"""How much of our lead is recipe: the plain networks again, with our presets' layers and with no fixed padding."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import torch
from plain import PLAIN
from plain.parts import Bert
from timing import print_table, seconds
from workloads import Workload, typical

RECORDS = 8


def costs(network: torch.nn.Module, records: list) -> tuple[float, float]:
    network.train().loss(records[:1]).backward()
    training = seconds(lambda: network.loss(records).backward())
    with torch.no_grad():
        return training, seconds(partial(network.eval().predict, records))


def rows(workloads: list[Workload]) -> Iterator[list]:
    for workload in workloads:
        network, records = PLAIN[workload.model](), typical(workload.large, min(RECORDS, workload.many // 30))
        plain = costs(network, records)
        for module in list(network.modules()):
            if isinstance(module, Bert):
                module.take_recipe(workload.config["model"]["encoder"])
        yield [workload.model, *(before / after for before, after in zip(plain, costs(network, records), strict=True))]


def report(workloads: list[Workload], folder: Path) -> None:
    print_table(["model", "a training step, times faster", "prediction, times faster"], rows(workloads))
