"""A sweep's table and plots, from what its runs left on disk."""

from dataclasses import dataclass, replace
from statistics import fmean, stdev

from zoo.cli.sweep.plan import Plan, Row
from zoo.files import read_json, write_text
from zoo.metrics.bootstrap import paired_interval
from zoo.runs.folder import BOOTSTRAP, read_run
from zoo.views.plots import plot_setting
from zoo.views.tables import Table, percent


@dataclass
class Summary:
    figures: list[tuple[float, float | None]]
    """Mean and deviation of each column. One run has no deviation."""
    gain: tuple[float, float, float] | None
    """The headline's difference from the first row, and its interval, if both were tested on the same records."""


def write_results(plan: Plan) -> Table:
    headline = plan.task.headlines[0]
    columns = [("test", name) for name in plan.task.headlines] + [("validation", headline)]
    names = [*plan.task.headlines, f"validation {headline}"]
    summaries = [_summarise(row, plan.rows[0], columns) for row in plan.rows]

    readable, numeric = [], []
    for row, summary in zip(plan.rows, summaries, strict=True):
        opening = [row.label, str(len(row.jobs))]
        figures = [
            percent(mean) + ("" if spread is None else f" ± {percent(spread)}") for mean, spread in summary.figures
        ]
        gain = "{:+.2f} [{:+.2f}, {:+.2f}]".format(*(100 * value for value in summary.gain)) if summary.gain else ""
        readable.append([*opening, *figures, gain])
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


def _summarise(row: Row, first: Row, columns: list[tuple[str, str]]) -> Summary:
    scores = [_scores(row, *column) for column in columns]
    figures = [(fmean(values), stdev(values) if len(values) > 1 else None) for values in scores]
    if row is first or _test_sets(row) != _test_sets(first):
        return Summary(figures, None)
    samples, baseline = ([read_json(job.folder / BOOTSTRAP) for job in each.jobs] for each in (row, first))
    return Summary(figures, (figures[0][0] - fmean(_scores(first, *columns[0])), *paired_interval(samples, baseline)))


def _scores(row: Row, split: str, figure: str) -> list[float]:
    return [read_json(job.folder / f"{split}_metrics.json")["metrics"][figure] for job in row.jobs]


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
