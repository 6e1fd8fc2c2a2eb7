"""Micro scores on exact boundaries for pairs, arguments and sentence pairs."""

from itertools import product

import numpy as np

from zoo.errors import ZooError
from zoo.metrics.scorer import Scorer, f1_scores, overlap
from zoo.records.argument_pairs import SIDES, ArgumentPairs

LEVELS = ("pair", "argument", "sentence_pair")


class ArgumentPairScorer(Scorer[ArgumentPairs]):
    shape = (len(LEVELS), 3)

    def count(self, gold: ArgumentPairs, predicted: ArgumentPairs) -> np.ndarray:
        if any(gold.length(side) != predicted.length(side) for side in SIDES):
            raise ZooError(f"{predicted.origin} is not split into the same sentences as {gold.origin}")
        marked_cells = _cells(predicted) if predicted.sentence_pairs is None else set(predicted.sentence_pairs)
        return np.array(
            [
                overlap(set(gold.paired_spans()), set(predicted.paired_spans())),
                overlap(_arguments(gold), _arguments(predicted)),
                overlap(_cells(gold), marked_cells),
            ]
        )

    def summarise(self, counts: np.ndarray) -> dict[str, float]:
        scores: dict[str, float] = {}
        for level, (right, predicted, gold) in zip(LEVELS, counts, strict=True):
            scores |= f1_scores(right, predicted, gold, prefix=f"{level}_")
        return scores


def _arguments(record: ArgumentPairs) -> set[tuple[str, int, int]]:
    return {(side, *span) for side in SIDES for span in record.arguments(side)}


def _cells(record: ArgumentPairs) -> set[tuple[int, int]]:
    return {cell for review, reply in record.paired_spans() for cell in product(range(*review), range(*reply))}
