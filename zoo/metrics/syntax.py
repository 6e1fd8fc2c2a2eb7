"""Scores of a tagger of grammatical functions and semantic roles."""

import numpy as np

from zoo.metrics.scorer import Scorer, f1_scores, overlap, ratio
from zoo.records import TaggedSentence
from zoo.text.syntax import ROLES

LEVELS = ("function", "predicate", "role")


class SyntaxScorer(Scorer[TaggedSentence]):
    """A role is right if its predicate, its word and its name are."""

    shape = (len(LEVELS) + 1, 3)

    def count(self, gold: TaggedSentence, predicted: TaggedSentence) -> np.ndarray:
        return np.array([overlap(*both) for both in zip(_facts(gold), _facts(predicted), strict=True)])

    def summarise(self, counts: np.ndarray) -> dict[str, float]:
        scores: dict[str, float] = {}
        for level, (right, predicted, gold) in zip(LEVELS, counts, strict=False):
            scores |= f1_scores(right, predicted, gold, prefix=f"{level}_")
        return scores | {"function_accuracy": ratio(counts[-1, 0], counts[-1, 2])}


def _facts(record: TaggedSentence) -> list[set]:
    words, rows = set(zip(record.words, record.functions or [], strict=False)), record.by_predicate()
    roles = {
        (head, word, role)
        for head, row in rows.items()
        for word, role in enumerate(row)
        if ROLES[role] not in ("O", "V")
    }
    return [{word for word in words if word[1]}, set(rows), roles, words]
