"""Which weights ``zoo test`` and ``zoo predict`` take."""

from argparse import Namespace
from pathlib import Path

from zoo.console import note
from zoo.errors import ZooError
from zoo.presets import model_names, read_preset
from zoo.runs import weights
from zoo.runs.folder import SHIPPED, newest_run, shipped_weights, stored_weights
from zoo.tasks.network import Network


def choose_weights(arguments: Namespace, prefer_newest_run: bool) -> tuple[Network, weights.Description, Path]:
    """Load the weights that the arguments name, and say which they are."""
    model, preset = arguments.model, arguments.preset
    if arguments.run not in (None, SHIPPED):
        folder = stored_weights(Path(arguments.run))
        which = f"the weights in {folder}"
    elif not model:
        raise ZooError(f"name a model with --model ({', '.join(model_names())}), or a folder with --run")
    elif prefer_newest_run and not arguments.run and (newest := newest_run(model, preset)):
        folder, which = newest, f"the newest run, {newest}"
    else:
        read_preset(model, preset or "default")
        folder, which = shipped_weights(model, preset), "the shipped weights"
    description = weights.describe(folder)
    if model not in (None, description.model) or preset not in (None, description.preset):
        raise ZooError(f"{folder} holds {description.model} with the preset {description.preset}")
    note(f"Using {which}: {description.model}, preset {description.preset}, trained on {description.data}.")
    return *weights.load(folder, arguments.trust), folder
