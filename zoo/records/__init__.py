"""One record type per task: its input, its answer, and what makes them valid."""

from zoo.records.argument_pairs import ArgumentPairs
from zoo.records.base import Record
from zoo.records.stance import Stance

__all__ = ["ArgumentPairs", "Record", "Stance"]
