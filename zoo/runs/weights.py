"""Trained weights on disk: ``model.json`` and ``model.safetensors``, in a run folder or an export."""

import sys
from collections.abc import Mapping, Set
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError
from torch import Tensor

from zoo.encoders import pretrained
from zoo.errors import ZooError
from zoo.files import read_json, replacing, write_json
from zoo.presets import Config
from zoo.runs.build import build_network
from zoo.runs.folder import DESCRIPTION, FORMAT, check_format, require_unused
from zoo.tasks.network import Companion, Network

WEIGHTS, BUNDLED_ENCODER, COMPANIONS = "model.safetensors", "encoder", "companions"


@dataclass
class Description:
    """The content of ``model.json``."""

    model: str
    preset: str
    data: str
    settings: Config
    format: int = FORMAT


def save(folder: Path, network: Network, description: Description, half: bool = False) -> None:
    state = {
        name: (tensor.half() if half and tensor.is_floating_point() else tensor).to("cpu", copy=True).contiguous()
        for name, tensor in network.state_dict().items()
    }
    for role, companion in network.companions.items():
        save(folder / COMPANIONS / role, companion.network, companion.description, half)
    with replacing(folder / WEIGHTS) as scratch:
        scratch.write_bytes(safetensors.torch.save(state))  # save_file would make it private to its owner
    write_json(folder / DESCRIPTION, asdict(description))


def load(folder: Path, trust: bool = False, encoders: Mapping[str, Path] | None = None) -> tuple[Network, Description]:
    """The trained network in evaluation mode. Every trained weight must be there, and no other.

    ``encoders`` holds, by revision, those that came with the network whose companion this is.
    """
    description, encoders = describe(folder), dict(encoders or {})
    network = build_network(usable_settings(folder, trust, encoders))
    if (folder / BUNDLED_ENCODER).is_dir():
        encoders[description.settings["encoder"]["revision"]] = folder / BUNDLED_ENCODER
    load_state(network, read_state(folder), folder)
    for role in network.companion_sources:
        network.companions[role] = load_companion(folder / COMPANIONS / role, trust, encoders)
    return network.eval(), description


def usable_settings(folder: Path, trust: bool, encoders: Mapping[str, Path] | None = None) -> Config:
    """The stored settings, with an encoder that came along in place of its name."""
    settings = describe(folder).settings
    module = settings["class_path"].rpartition(".")[0]
    if not (trust or module.startswith("zoo.models.") or module in sys.modules):
        raise ZooError(
            f"{folder} needs the code in {module}, which is not ours; pass --trust (trust=True) to import it"
        )
    bundled = (encoders or {}).get(settings["encoder"]["revision"], folder / BUNDLED_ENCODER)
    if not bundled.is_dir():
        return settings
    return settings | {"encoder": settings["encoder"] | {"name": str(bundled), "revision": None}}


def read_state(folder: Path) -> dict[str, Tensor]:
    try:
        return safetensors.torch.load_file(folder / WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise ZooError(f"cannot read {folder / WEIGHTS}: {error}") from None


def load_state(network: Network, state: dict[str, Tensor], folder: Path) -> None:
    try:
        network.load_state_dict(state, strict=True)
    except RuntimeError as error:
        problem = str(error).splitlines()[1].strip()[:200]
        raise ZooError(f"{folder / WEIGHTS} does not fit the network that the settings describe: {problem}") from None


def load_companion(folder: Path, trust: bool = False, encoders: Mapping[str, Path] | None = None) -> Companion:
    network, description = load(folder, trust, encoders)
    description.data = Path(description.data).name
    return Companion(network, description, pretrained.revision_of([folder / WEIGHTS, folder / DESCRIPTION], "", None))


def describe(folder: Path) -> Description:
    fields = read_json(folder / DESCRIPTION)
    check_format(fields, folder)
    try:
        return Description(**fields)
    except TypeError:
        raise ZooError(f"{folder / DESCRIPTION} does not describe a model of this package") from None


def export(run: Path, target: Path, with_encoder: bool = True, half: bool = False, trust: bool = False) -> None:
    """Write a folder that holds the model alone: no data, no optimiser state, no pickle."""
    require_unused(target)
    network, description = load(run, trust)
    description.data = Path(description.data).name
    with replacing(target) as scratch:
        scratch.mkdir()
        save(scratch, network, description, half)
        if with_encoder:
            _bundle_encoders(scratch, network, description, set())


def _bundle_encoders(folder: Path, network: Network, description: Description, above: Set[str]) -> None:
    """A companion with its host's encoder needs no copy of its own."""
    revision = description.settings["encoder"]["revision"]
    if revision not in above:
        network.encoder.copy_to(folder / BUNDLED_ENCODER)
    for role, companion in network.companions.items():
        _bundle_encoders(folder / COMPANIONS / role, companion.network, companion.description, {*above, revision})
