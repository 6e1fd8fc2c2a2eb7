"""The outcome of scoring one split."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from zoo.files import write_json, write_text
from zoo.metrics.scorer import Scorer
from zoo.records import Record


@dataclass
class Report:
    """``zoo score`` knows no model or preset."""

    model: str | None
    preset: str | None
    data: str
    metrics: dict[str, float]
    scorer: Scorer
    gold: Sequence[Record]
    answers: Sequence[Record]

    @property
    def breakdowns(self) -> dict[str, dict[str, dict[str, Any]]]:
        return self.scorer.breakdowns(self.gold, self.answers)

    def to_dict(self) -> dict[str, Any]:
        """What ``--json`` prints."""
        about = {"model": self.model, "preset": self.preset, "data": self.data, "examples": len(self.gold)}
        return about | {"metrics": self.metrics} | self.breakdowns

    def save(self, folder: Path, split: str) -> None:
        self.save_answers(folder / f"{split}_predictions.jsonl")
        write_json(folder / f"{split}_metrics.json", self.to_dict())

    def save_answers(self, path: Path) -> None:
        write_text(path, "".join(f"{answer.to_json()}\n" for answer in self.answers))
