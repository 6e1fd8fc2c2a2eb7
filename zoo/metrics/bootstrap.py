"""How much a score owes to the choice of test records."""

from collections.abc import Sequence

import numpy as np

from zoo.metrics.scorer import Scorer
from zoo.records import Record

SAMPLES = 1000


def resampled_scores(
    scorer: Scorer, gold: Sequence[Record], predicted: Sequence[Record], figure: str, seed: int
) -> list[float]:
    """The figure on samples of the groups, drawn with replacement.

    The draws follow from the seed and the number of groups alone, so two systems' scores on the same records
    pair up sample by sample.
    """
    groups: dict[str, np.ndarray] = {}
    for truth, answer in zip(gold, predicted, strict=True):
        groups[truth.split_key] = groups.get(truth.split_key, 0) + scorer.count(truth, answer)
    counts = np.stack(list(groups.values()))
    random = np.random.default_rng(seed)
    draws = (random.integers(len(counts), size=len(counts)) for _ in range(SAMPLES))
    return [scorer.summarise(counts[draw].sum(0))[figure] for draw in draws]


def paired_interval(scores: Sequence[Sequence[float]], baseline: Sequence[Sequence[float]]) -> tuple[float, float]:
    """The 95% interval of the difference in means. Both arguments are ``[runs, samples]``."""
    low, high = np.percentile(np.mean(scores, axis=0) - np.mean(baseline, axis=0), [2.5, 97.5])
    return float(low), float(high)
