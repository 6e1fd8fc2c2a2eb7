"""Printing a report."""

import json

from zoo.console import counted, is_first_process
from zoo.runs.report import Report
from zoo.views.scores import breakdown_table, score_table


def print_report(report: Report, title: str, as_json: bool) -> None:
    if not is_first_process():
        return
    if as_json:
        print(json.dumps(report.to_dict(), ensure_ascii=False))
        return
    print(f"\n{title}: {report.data}, {counted(report.examples, 'record')}")
    score_table(report.metrics).show()
    for name, rows in report.breakdowns.items():
        breakdown_table(name, rows).show()
