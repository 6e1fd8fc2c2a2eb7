"""The fields that a model adds to its answer.

Gold records lack them, and a user's own ``scores`` may mean anything, so a field of another shape counts as absent.
"""

from collections.abc import Hashable, Sequence
from typing import Annotated, Any, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from zoo.records import Record

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
Chance = Annotated[float, Field(ge=0, le=1)]
CHANCE = TypeAdapter[float](Chance)
CHANCE_LIST = TypeAdapter(list[Chance])
CHANCE_BY_LABEL = TypeAdapter(dict[str, Chance])


def extra(record: Record, shape: TypeAdapter[T], *path: str) -> T | None:
    value: Any = record.model_extra
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    try:
        return shape.validate_python(value)
    except ValidationError:
        return None


def label_chances(record: Record, *part: str) -> dict[str, float]:
    """Each label's probability, the likeliest first."""
    chances = extra(record, CHANCE_BY_LABEL, "scores", *part) or {}
    return dict(sorted(chances.items(), key=lambda item: -item[1]))


def item_chances(record: Record, name: str, items: Sequence[K]) -> dict[K, float]:
    """Each item's probability. There are none once a correction has changed the number of items."""
    chances = extra(record, CHANCE_LIST, "scores", name) or []
    return dict(zip(items, chances, strict=True)) if len(chances) == len(items) else {}


def is_shortened(record: Record) -> bool:
    return bool((record.model_extra or {}).get("shortened"))
