"""Trained weights on disk: ``model.json`` and ``model.safetensors``, in a run folder or an export."""

import sys
from dataclasses import asdict, dataclass
from pathlib import Path

import safetensors.torch
from safetensors import SafetensorError

from zoo.encoders import pretrained
from zoo.errors import ZooError
from zoo.files import read_json, replacing, write_json
from zoo.presets import Config
from zoo.runs.build import build_network, start_network
from zoo.runs.folder import DESCRIPTION, FORMAT, check_format, require_unused
from zoo.tasks.network import Network

WEIGHTS, BUNDLED_ENCODER = "model.safetensors", "encoder"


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
    with replacing(folder / WEIGHTS) as scratch:
        scratch.write_bytes(safetensors.torch.save(state))  # save_file would make it private to its owner
    write_json(folder / DESCRIPTION, asdict(description))


def load(folder: Path, trust: bool = False) -> tuple[Network, Description]:
    """The trained network in evaluation mode. Every trained weight must be there, and no other."""
    description = describe(folder)
    settings = description.settings
    module = settings["class_path"].rpartition(".")[0]
    if not (trust or module.startswith("zoo.models.") or module in sys.modules):
        raise ZooError(
            f"{folder} needs the code in {module}, which is not ours; pass --trust (trust=True) to import it"
        )
    if (folder / BUNDLED_ENCODER).is_dir():
        settings = settings | {
            "encoder": settings["encoder"] | {"name": str(folder / BUNDLED_ENCODER), "revision": None}
        }
    network = build_network(settings)
    try:
        network.load_state_dict(safetensors.torch.load_file(folder / WEIGHTS), strict=True)
    except (OSError, SafetensorError) as error:
        raise ZooError(f"cannot read {folder / WEIGHTS}: {error}") from None
    except RuntimeError as error:
        problem = str(error).splitlines()[1].strip()[:200]
        raise ZooError(f"{folder / WEIGHTS} does not fit the network in {DESCRIPTION}: {problem}") from None
    return network.eval(), description


def untrained(model: str, preset: str, settings: Config) -> tuple[Network, Description]:
    """A network that answers from its pretrained encoder alone."""
    network, settings = start_network(settings, [], seed=0)
    if network.is_trainable:
        raise ZooError("these settings add weights that need training; train them with `zoo fit`")
    return network.eval(), Description(model, preset, "nothing", settings)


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
            pretrained.copy(network.encoder.folder, scratch / BUNDLED_ENCODER)
