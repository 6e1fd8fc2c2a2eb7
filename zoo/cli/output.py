"""Where results go."""

import json
from collections.abc import Sequence
from pathlib import Path

from zoo.console import counted, is_first_process
from zoo.errors import ZooError
from zoo.runs.report import Report
from zoo.views.scores import breakdown_table, score_table


def print_report(report: Report, title: str, as_json: bool) -> None:
    if not is_first_process():
        return
    if as_json:
        print(json.dumps(report.to_dict(), ensure_ascii=False))
        return
    print(f"\n{title}: {report.data}, {counted(len(report.gold), 'record')}")
    score_table(report.metrics).show()
    for name, rows in report.breakdowns.items():
        breakdown_table(name, rows).show()


def require_other_file(output: Path | None, inputs: Sequence[Path]) -> None:
    if output and output.is_file() and any(output.samefile(path) for path in inputs):
        raise ZooError(f"--output would replace the input, {output}; name another file")
    if output and output.suffix.lower() in (".csv", ".tsv", ".xlsx", ".html"):
        raise ZooError(f"answers are written as JSON Lines, not as {output.suffix}; name a .jsonl file")
