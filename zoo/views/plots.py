"""Pictures of a run and of a sweep."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from zoo.files import replacing


def plot_training(history: Sequence[Mapping[str, float]], figures: Sequence[str], best: int, path: Path) -> None:
    picture = Figure(figsize=(9, 3.4), layout="constrained")
    losses, scores = picture.subplots(1, 2)
    epochs = [row["epoch"] for row in history]
    losses.plot(epochs, [row["loss"] for row in history], marker=".")
    losses.set(xlabel="epoch", ylabel="training loss")
    for name in figures:
        scores.plot(epochs, [100 * row[name] for row in history], marker=".", label=name)
    scores.axvline(epochs[best], color="grey", linestyle=":", label="kept")
    scores.set(xlabel="epoch", ylabel="validation score")
    scores.legend()
    for axes in (losses, scores):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _save(picture, path, dpi=110)


def plot_setting(
    setting: str, figure: str, lines: Mapping[str, Sequence[tuple[float, float, float]]], path: Path
) -> None:
    """``lines`` holds, by label, points of the setting's value, the mean score and its deviation."""
    picture = Figure(figsize=(5.5, 3.6), layout="constrained")
    axes = picture.subplots()
    for label, points in lines.items():
        values, means, deviations = zip(*sorted(points), strict=True)
        axes.errorbar(
            values,
            [100 * mean for mean in means],
            [100 * spread for spread in deviations],
            marker="o",
            capsize=3,
            label=_literal(label),
        )
    if values[0] > 0 and values[-1] >= 30 * values[0]:
        axes.set_xscale("log")
    axes.set_xticks(values, [f"{value:g}" for value in values])
    axes.set(xlabel=_literal(setting), ylabel=figure)
    axes.legend()
    _save(picture, path, dpi=130)


def _save(picture: Figure, path: Path, dpi: int) -> None:
    with replacing(path) as scratch:
        picture.savefig(scratch, format="png", dpi=dpi)


def _literal(text: str) -> str:
    """matplotlib would read what stands between dollars as a formula."""
    return text.replace("$", r"\$")
