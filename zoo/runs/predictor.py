"""Answers from trained weights, without Lightning."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, overload

import torch

from zoo.encoders.precision import best_device, find_device
from zoo.errors import ZooError
from zoo.presets import Config, is_untrained, overlay, read_preset
from zoo.records import Record
from zoo.runs import weights
from zoo.runs.folder import stored_weights
from zoo.tasks.network import Network

# A chunk is encoded at once, which sorts many texts by length and bounds the memory.
CHUNK_RECORDS, BATCH_RECORDS = 64, 16


class Predictor:
    def __init__(self, network: Network, description: weights.Description, device: str | None = None) -> None:
        self.network = network.to(best_device() if device is None else find_device(device)).eval()
        self.description = description

    @overload
    def predict(self, records: Mapping[str, Any]) -> dict[str, Any]: ...  # type: ignore[overload-overlap]
    @overload
    def predict(self, records: Iterable[Mapping[str, Any] | Record]) -> list[dict[str, Any]]: ...
    def predict(self, records: Any) -> Any:
        """Each record with its answer filled in. A single record gives a single answer."""
        if isinstance(records, Mapping | Record | str):
            return self.predict([records])[0]  # type: ignore[list-item]
        parsed = [self.network.task.record.parse(fields, f"record {i}") for i, fields in enumerate(records)]
        self.network.check(parsed)
        return [answer.to_dict() for answer in self.stream(parsed)]

    def stream(self, records: Iterable[Record]) -> Iterator[Record]:
        """Answered records in input order. Users' text never enters the feature cache."""
        records = iter(records)
        while chunk := list(islice(records, CHUNK_RECORDS)):
            yield from self._answer(chunk)

    @torch.no_grad()
    def _answer(self, records: list[Record]) -> list[Record]:
        examples = self.network.features(records)
        batches = (slice(start, start + BATCH_RECORDS) for start in range(0, len(records), BATCH_RECORDS))
        return [answer for batch in batches for answer in self.network.answer(records[batch], examples[batch])]


def load(source: str | Path, preset: str | None, device: str | None, trust: bool, settings: Config) -> Predictor:
    """See ``zoo.load``."""
    if isinstance(source, str) and preset and is_untrained(source, preset):
        settings = overlay(read_preset(source, preset)["model"], settings)
        return Predictor(*weights.untrained(source, preset, settings), device=device)
    if settings:
        raise ZooError(f"trained weights keep their settings; {next(iter(settings))} works with a zero-shot preset")
    folder = stored_weights(source, preset)
    if preset not in (None, found := weights.describe(folder).preset):
        raise ZooError(f"{folder} holds the preset {found}, not {preset}")
    return Predictor(*weights.load(folder, trust), device=device)
