"""Resolving a config: the preset, then each ``--config``, then the flags."""

import difflib
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml
from jsonargparse import ArgumentError, ArgumentParser

from datamodules.sources import DataSettings, is_named
from zoo.errors import ZooError
from zoo.presets import Config, model_folder, model_names, overlay, read_config, read_preset
from zoo.runs.build import network_class
from zoo.runs.trainer import add_trainer_arguments
from zoo.tasks.optimizer import OptimizerSettings

SHORT_FLAGS = {"--data": "--data.source", "--model.encoder": "--model.encoder.name"}


def layered_config(model: str | None, preset: str | None, files: Sequence[Path]) -> Config:
    """The preset under the files, not yet checked. A file may name the model and the preset itself."""
    config: Config = {}
    for path in files:
        config = overlay(config, _read_layer(path, model))
    model, preset = model or config.get("name"), preset or config.get("preset") or "default"
    class_path = config.get("model", {}).get("class_path")
    if model in model_names() or (model and not class_path):
        config = overlay(read_preset(str(model), preset), config)
    elif not class_path:
        raise ZooError(f"name a model with --model ({', '.join(model_names())}), or a --config with model.class_path")
    config.pop("about", None)
    return config | {"name": model or class_path.rpartition(".")[2].lower(), "preset": preset}


def resolve(config: Config, flags: Sequence[str]) -> Config:
    """Check a layered config and the flags against the real classes, and fill in every default."""
    class_path = config["model"]["class_path"]
    given = config | {"model": {key: value for key, value in config["model"].items() if key != "class_path"}}
    given.pop("sweep", None)
    resolved = parse_sections(settings_parser(class_path), given, flags)
    resolved["model"] = {"class_path": class_path, **resolved["model"]}
    resolved["data"]["source"] = absolute_source(resolved["data"]["source"])
    return resolved


def settings_parser(class_path: str) -> ArgumentParser:
    parser = ArgumentParser(
        prog="zoo fit", usage="zoo fit --model NAME [settings]", exit_on_error=False, allow_abbrev=False
    )
    parser.add_argument("--name", type=str, help="The model's name in reports and under runs/.")
    parser.add_argument("--preset", type=str, help="The preset that these settings start from.")
    parser.add_argument(
        "--seed", type=int, default=0, help="For weights, order, dropout and the splits of your own data."
    )
    parser.add_argument(
        "--monitor", type=str | None, help="The validation figure that picks the epoch; the task's headline."
    )
    parser.add_argument("--patience", type=int | None, help="Stop after this many validations without a gain.")
    parser.add_class_arguments(network_class(class_path), "model")
    parser.add_class_arguments(DataSettings, "data")
    parser.add_class_arguments(OptimizerSettings, "optimizer")
    add_trainer_arguments(parser)
    return parser


def parse_sections(parser: ArgumentParser, config: Config, flags: Sequence[str]) -> Config:
    known = [option for action in parser._actions for option in action.option_strings]
    spelt_out = []
    for flag in flags:
        name, equals, value = flag.partition("=")
        name = SHORT_FLAGS.get(name, name)
        # Loggers, callbacks and mappings take further keys under a known flag.
        if name.startswith("--") and not any(
            name == option or name.startswith(f"{option}.") for option in _leaves(known)
        ):
            close = difflib.get_close_matches(name, known, n=1, cutoff=0.75)
            raise ZooError(f"unknown flag {name}" + (f"; did you mean {close[0]}?" if close else ""))
        spelt_out.append(name + equals + value)
    try:
        return yaml.safe_load(parser.dump(parser.parse_args(spelt_out, parser.parse_object(config)), skip_unset=False))
    except ArgumentError as error:
        raise ZooError(" ".join(str(error).split())[:400]) from None


def absolute_source(source: str) -> str:
    """A run must find its data again from any directory."""
    path = Path(source).expanduser()
    return str(path.resolve()) if path.exists() and not is_named(source) else source


def _leaves(options: list[str]) -> list[str]:
    return [
        option
        for option in options
        if not any(other.startswith(f"{option}.") and not other.endswith(".help") for other in options)
    ]


def _read_layer(path: Path, model: str | None) -> Config:
    """A user's file, or one such as ``sweeps/ablations.yaml`` in the model's own folder."""
    if not path.exists() and model in model_names():
        ours = (model_folder(str(model)) / path).with_suffix(".yaml")
        path = ours if ours.is_file() else path
    layer: dict[str, Any] = read_config(path)
    if isinstance(layer.get("model"), str):
        layer["name"] = layer.pop("model")
    if isinstance(layer.get("data"), str):
        layer["data"] = {"source": layer["data"]}
    for section in ("model", "data", "optimizer", "trainer", "sweep"):
        if not isinstance(layer.get(section, {}), dict):
            raise ZooError(f"{path}: `{section}` must hold settings as `name: value`")
    if "class_path" in layer.get("model", {}):
        layer["model"] |= layer["model"].pop("init_args", {})  # Lightning's way to write it
        sys.path.append(str(path.resolve().parent))
    return layer
