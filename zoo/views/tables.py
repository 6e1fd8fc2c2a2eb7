"""One table in four forms: terminal, Markdown, CSV and LaTeX."""

import csv
import io
import re
import sys
from dataclasses import dataclass

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
LATEX |= {mark: f"\\{mark}" for mark in "&%$#_{}"} | {"[": "{[}", "]": "{]}"}
NUMBER = re.compile(r"[-+]?\d+(\.\d+)?(e[-+]?\d+)?")


@dataclass
class Table:
    """The first ``text_columns`` columns align left, and the rest, being figures, right."""

    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1

    def show(self) -> None:
        table = RichTable(box=box.SIMPLE_HEAD, pad_edge=False)
        for column, name in enumerate(self.header):
            table.add_column(Text(name), justify="left" if column < self.text_columns else "right", overflow="fold")
        for row in self.rows:
            table.add_row(*map(Text, row))
        Console(width=None if sys.stdout.isatty() else 200).print(table)

    def markdown(self) -> str:
        rule = ["---" if column < self.text_columns else "--:" for column in range(len(self.header))]
        lines = (
            [cell.replace("|", r"\|").replace("<", "&lt;") for cell in row] for row in (self.header, rule, *self.rows)
        )
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def csv(self) -> str:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(
            [_inert(cell) for cell in row] for row in (self.header, *self.rows)
        )
        return text.getvalue()

    def latex(self) -> str:
        header, *rows = (
            " & ".join(cell.translate(str.maketrans(LATEX)) for cell in row) + r" \\"
            for row in (self.header, *self.rows)
        )
        columns = ("l" * self.text_columns).ljust(len(self.header), "r")
        lines = [
            rf"\begin{{tabular}}{{{columns}}}",
            r"\toprule",
            header,
            r"\midrule",
            *rows,
            r"\bottomrule",
            r"\end{tabular}",
        ]
        return "\n".join(lines) + "\n"


def percent(fraction: float) -> str:
    return f"{100 * fraction:.2f}"


def _inert(cell: str) -> str:
    """Keep a spreadsheet from running text as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@")) and not NUMBER.fullmatch(cell) else cell
