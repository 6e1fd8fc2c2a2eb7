"""Answers as the output of a notebook's cell."""

import io
import uuid
from collections.abc import Iterable

from rich.console import Console

from zoo.records import Record
from zoo.views.html.page import TEMPLATES
from zoo.views.terminal import readable

PLAIN_WIDTH = 100


class Shown:
    """HTML in a notebook, and plain text anywhere else."""

    def __init__(self, answers: Record | Iterable[Record]) -> None:
        self.answers = [answers] if isinstance(answers, Record) else list(answers)

    def _repr_html_(self) -> str:
        anchor = f"zoo-{uuid.uuid4().hex[:8]}"  # all cells share one document, and so its ids
        return TEMPLATES.get_template("notebook.html").render(answers=self.answers, anchor=anchor)

    def __repr__(self) -> str:
        text = io.StringIO()
        console = Console(file=text, width=PLAIN_WIDTH, color_system=None, force_jupyter=False)
        for answer in self.answers:
            console.print(readable(answer))
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())
