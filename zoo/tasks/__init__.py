"""What ties a task together: its record type and its scorer. Networks and training steps build on these."""

from dataclasses import dataclass

from zoo.errors import ZooError
from zoo.metrics.argument_pairs import ArgumentPairScorer
from zoo.metrics.scorer import Scorer
from zoo.metrics.stance import StanceScorer
from zoo.records import ArgumentPairs, Record, Stance


@dataclass(frozen=True)
class Task:
    name: str
    record: type[Record]
    scorer: type[Scorer]
    headlines: tuple[str, ...]
    """The figures that tables show. The first chooses the best epoch."""


ARGUMENT_PAIRS = Task(
    "argument_pairs", ArgumentPairs, ArgumentPairScorer, ("pair_f1", "argument_f1", "sentence_pair_f1")
)
STANCE = Task("stance", Stance, StanceScorer, ("f_avg", "accuracy", "macro_f1"))

TASKS = {task.name: task for task in (ARGUMENT_PAIRS, STANCE)}


def find_task(name: str) -> Task:
    if name not in TASKS:
        raise ZooError(f"unknown task '{name}'; choose from {', '.join(TASKS)}")
    return TASKS[name]
