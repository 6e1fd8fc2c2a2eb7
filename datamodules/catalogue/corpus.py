"""One entry of the catalogue."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from zoo.download import CorpusFile


@dataclass(frozen=True)
class Corpus:
    """A split that has no files is held out of the training files, by group and with a fixed seed."""

    tasks: tuple[str, ...]
    summary: str
    train: tuple[CorpusFile, ...]
    test: tuple[CorpusFile, ...] = ()
    validation: tuple[CorpusFile, ...] = ()
    validation_share: float | None = None
    tidy: Callable[[list[Any]], list[Any]] = list
    """Applied to the records of each split, such as to remove duplicates."""
