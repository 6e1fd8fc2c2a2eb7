"""What a user should know before trusting a score."""

from collections.abc import Sequence, Set

from datamodules.samples import is_sample
from zoo.console import note
from zoo.presets import Config, model_names, read_preset
from zoo.records import Record


def note_if_sample(config: Config) -> None:
    if is_sample(config["data"]["source"]):
        advice = "Name real data with --data."
        if (name := config["name"]) in model_names():
            corpus = read_preset(name, config["preset"])["about"]["corpus"]
            preset = "" if config["preset"] == "default" else f" --preset {config['preset']}"
            advice = f"For the real corpus: zoo fit --model {name}{preset} --data {corpus}"
        note(f"This uses the small bundled sample, so its scores mean little. {advice}")


def note_overlap(trained_on: Set[str], records: Sequence[Record], split: str) -> None:
    if repeats := sum(record.input_key in trained_on for record in records):
        note(f"The training data hold {repeats:,} of the {len(records):,} {split} records too.")
