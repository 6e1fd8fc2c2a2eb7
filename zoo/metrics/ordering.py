"""Kendall's tau and the other scores of a sentence order."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import combinations
from math import factorial

import numpy as np

from zoo.errors import ZooError
from zoo.metrics.scorer import Breakdowns, Scorer, ratio
from zoo.records import Ordering

# Counts are whole numbers, so that their sum is the same in any order. A text's tau is counted in these parts of 1.
PARTS = 10**12


class OrderingScorer(Scorer[Ordering]):
    """Accuracy pools sentences; the others average over texts. A text of one sentence has no tau."""

    shape = (6,)

    def count(self, gold: Ordering, predicted: Ordering) -> np.ndarray:
        ranks = true_ranks(gold, predicted)
        pairs = [first < second for first, second in combinations(ranks, 2)]
        placed = sum(rank == position for position, rank in enumerate(ranks))
        return np.array([round(PARTS * ratio(sum(pairs), len(pairs))), bool(pairs), placed, len(ranks), all(pairs), 1])

    def summarise(self, counts: np.ndarray) -> dict[str, float]:
        concordant, with_pairs, placed, sentences, perfect, texts = counts
        pm = ratio(concordant / PARTS, with_pairs)
        tau = 2 * pm - 1 if with_pairs else 0.0
        return {"tau": tau, "accuracy": ratio(placed, sentences), "pmr": ratio(perfect, texts), "pm": pm}

    def breakdowns(self, gold: Sequence[Ordering], predicted: Sequence[Ordering]) -> Breakdowns:
        sizes = [len(record.sentences) for record in gold]
        pmr = ratio(sum(1 / factorial(size) for size in sizes), len(sizes))
        return {"baselines": {"random": {"tau": 0.0, "accuracy": ratio(len(sizes), sum(sizes)), "pmr": pmr, "pm": 0.5}}}


def true_ranks(gold: Ordering, predicted: Ordering) -> list[int]:
    """The gold place of each sentence, in predicted order. Equal sentences can stand in for each other."""
    places: dict[str, deque[int]] = defaultdict(deque)
    for rank, position in enumerate(gold.reading_order):
        places[_key(gold.sentences[position])].append(rank)
    keys = [_key(predicted.sentences[position]) for position in predicted.reading_order]
    if sorted(keys) != sorted(map(_key, gold.sentences)):
        raise ZooError(f"{predicted.origin} has other sentences than {gold.origin}")
    return [places[key].popleft() for key in keys]


def _key(sentence: str) -> str:
    return "".join(sentence.split())
