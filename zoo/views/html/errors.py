"""The page of a test: its scores, what was confused, and the wrong records."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TextIO

from zoo.metrics.scorer import Scorer
from zoo.records import Record
from zoo.views.html.confusion import matrices
from zoo.views.html.differences import differing, is_wrong
from zoo.views.html.page import TEMPLATES
from zoo.views.scores import score_table

MAX_SHOWN = 200


def write_errors(
    gold: Sequence[Record],
    answers: Sequence[Record],
    scorer: Scorer,
    metrics: Mapping[str, float],
    file: TextIO,
    title: str,
) -> None:
    """Shows the first ``MAX_SHOWN`` wrong records, and counts the rest."""
    pairs = enumerate(zip(gold, answers, strict=True), 1)
    wrong = [(number, truth, answer) for number, (truth, answer) in pairs if is_wrong(truth, answer, scorer)]
    page = TEMPLATES.get_template("errors.html").generate(
        title=title,
        scores=score_table(metrics),
        matrices=list(matrices(gold, answers, scorer)),
        total=len(gold),
        wrong=len(wrong),
        shown=wrong[:MAX_SHOWN],
        differing=partial(differing, scorer=scorer),
    )
    file.writelines(page)
