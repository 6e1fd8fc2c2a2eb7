"""The outcome of scoring one split."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zoo.files import write_json, write_text
from zoo.records import Record


@dataclass
class Report:
    """What ``--json`` prints. ``zoo score`` knows no model or preset."""

    model: str | None
    preset: str | None
    data: str
    examples: int
    metrics: dict[str, float]
    breakdowns: dict[str, dict[str, dict[str, Any]]] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "breakdowns"} | self.breakdowns

    def save(self, folder: Path, split: str, answers: Sequence[Record]) -> None:
        write_answers(folder / f"{split}_predictions.jsonl", answers)
        write_json(folder / f"{split}_metrics.json", self.to_dict())


def write_answers(path: Path, answers: Sequence[Record]) -> None:
    write_text(path, "".join(f"{answer.to_json()}\n" for answer in answers))
