"""A sweep's table and plots, from what its runs left on disk."""

from dataclasses import dataclass, replace
from functools import reduce
from operator import getitem
from statistics import fmean, stdev
from typing import Any

from zoo.cli.sweep.plan import Plan, Row
from zoo.files import read_json, write_text
from zoo.metrics.bootstrap import paired_interval
from zoo.runs.folder import BOOTSTRAP, read_run
from zoo.views.plots import plot_setting
from zoo.views.tables import Table, percent

Column = tuple[str, ...]
"""A split, and the keys to a figure in its report."""


@dataclass
class Summary:
    figures: list[tuple[Any, float | None]]
    """Mean and deviation of each column. One run has no deviation."""
    gain: tuple[float, float, float] | None
    """The headline's difference from the first row, and its interval, if both were tested on the same records."""


def write_results(plan: Plan) -> Table:
    headline = plan.task.headlines[0]
    reports = [_reports(row, "test")[0] for row in plan.rows]
    figures = plan.task.shown(set.intersection(*(set(report["metrics"]) for report in reports)))
    variants = [
        name for name in reports[0].get("variants", {}) if all(name in each.get("variants", {}) for each in reports)
    ]
    columns: dict[str, Column] = {name: ("test", "metrics", name) for name in figures}
    columns |= {f"{name} {headline}": ("test", "variants", name, headline) for name in variants}
    columns[f"validation {headline}"] = ("validation", "metrics", headline)
    names = list(columns)
    summaries = [_summarise(row, plan.rows[0], list(columns.values())) for row in plan.rows]
    lines = [(row.label, len(row.jobs), summary) for row, summary in zip(plan.rows, summaries, strict=True)]
    for name in reports[0].get("baselines", {}):
        baseline = [_spread(_scores(plan.rows[0], "test", "baselines", name, figure)) for figure in figures]
        lines.append(
            (
                f"({name})",
                len(plan.rows[0].jobs),
                Summary(baseline + [(None, None)] * (len(names) - len(figures)), None),
            )
        )

    readable, numeric = [], []
    for label, runs, summary in lines:
        opening = [label, str(runs)]
        cells = [" ± ".join(percent(part) for part in figure if part is not None) for figure in summary.figures]
        gain = "{:+.2f} [{:+.2f}, {:+.2f}]".format(*(100 * value for value in summary.gain)) if summary.gain else ""
        readable.append([*opening, *cells, gain])
        values = [*(value for figure in summary.figures for value in figure), *(summary.gain or [None] * 3)]
        numeric.append([*opening, *("" if value is None else percent(value) for value in values)])
    table = Table(["row", "runs", *names, f"{headline} gain [95%]"], readable)
    spreads = [f"{name} {part}" for name in names for part in ("mean", "deviation")]
    write_text(
        plan.folder / "results.csv", Table(["row", "runs", *spreads, "gain", "gain low", "gain high"], numeric).csv()
    )
    write_text(plan.folder / "results.md", table.markdown())
    write_text(plan.folder / "results.tex", table.latex())
    for setting in plan.rows[0].varied:
        _plot(plan, setting, summaries)
    return table


def _summarise(row: Row, first: Row, columns: list[Column]) -> Summary:
    figures = [_spread(_scores(row, *column)) for column in columns]
    if row is first or _test_sets(row) != _test_sets(first):
        return Summary(figures, None)
    samples, baseline = ([read_json(job.folder / BOOTSTRAP) for job in each.jobs] for each in (row, first))
    return Summary(figures, (figures[0][0] - fmean(_scores(first, *columns[0])), *paired_interval(samples, baseline)))


def _spread(values: list[float]) -> tuple[Any, float | None]:
    return fmean(values), stdev(values) if len(values) > 1 else None


def _scores(row: Row, split: str, *keys: str) -> list[float]:
    return [reduce(getitem, keys, report) for report in _reports(row, split)]


def _reports(row: Row, split: str) -> list[Any]:
    return [read_json(job.folder / f"{split}_metrics.json") for job in row.jobs]


def _test_sets(row: Row) -> list[str]:
    return [read_run(job.folder)[1]["test"]["sha256"] for job in row.jobs]


def _plot(plan: Plan, setting: str, summaries: list[Summary]) -> None:
    """A line for each combination of the other settings, if this one is a number."""
    lines: dict[str, list[tuple[float, float, float]]] = {}
    for row, summary in zip(plan.rows, summaries, strict=True):
        try:
            value = float(str(row.varied[setting]))
        except ValueError:
            return
        others = replace(row, varied={key: other for key, other in row.varied.items() if key != setting})
        mean, spread = summary.figures[0]
        lines.setdefault(others.label or "test", []).append((value, mean, spread or 0.0))
    plot_setting(setting, plan.task.headlines[0], lines, plan.folder / f"{setting}.png")
