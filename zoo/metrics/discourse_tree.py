"""Scores of discourse trees."""

import numpy as np

from zoo.metrics.scorer import Scorer
from zoo.records import DiscourseTree


class DiscourseTreeScorer(Scorer[DiscourseTree]):
    def count(self, gold: DiscourseTree, predicted: DiscourseTree) -> np.ndarray:
        raise NotImplementedError

    def summarise(self, counts: np.ndarray) -> dict[str, float]:
        raise NotImplementedError
