"""Figures from a confusion matrix ``[gold, predicted]``."""

from collections.abc import Sequence

import numpy as np

from zoo.metrics.scorer import f1_scores, ratio


def accuracy(confusion: np.ndarray) -> float:
    return ratio(confusion.trace(), confusion.sum())


def class_scores(confusion: np.ndarray, label: int) -> dict[str, float]:
    return f1_scores(confusion[label, label], confusion[:, label].sum(), confusion[label].sum())


def mean_scores(confusion: np.ndarray, labels: Sequence[int]) -> dict[str, float]:
    """F1, precision and recall, each averaged over these classes."""
    rows = [class_scores(confusion, label) for label in labels]
    return {name: ratio(sum(row[name] for row in rows), len(rows)) for name in ("f1", "precision", "recall")}


def occurring(confusion: np.ndarray) -> list[int]:
    """The classes that are in the gold data or the predictions, which are those of a macro average."""
    return np.flatnonzero(confusion.sum(0) + confusion.sum(1)).tolist()


def per_class(confusion: np.ndarray, names: Sequence[str]) -> dict[str, dict[str, float]]:
    return {names[i]: class_scores(confusion, i) | {"records": int(confusion[i].sum())} for i in occurring(confusion)}
