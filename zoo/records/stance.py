"""A text, a target, and the stance that the text takes on it."""

import json
import unicodedata
from typing import Any

from pydantic import field_validator

from zoo.records.base import Record, Text
from zoo.text.language import Detected, language_of

FAVOR, AGAINST, NONE = STANCES = ("favor", "against", "none")
SPELLINGS = {
    FAVOR: ("favour", "pro", "support", "支持", "赞成", "贊成"),
    AGAINST: ("con", "oppose", "反对", "反對"),
    NONE: ("non", "neutral", "neither", "中立", "中性"),
}


def label_key(label: str) -> str:
    """Equal for all spellings of a label: ``FAVOR``, ``pro`` and ``支持`` are all ``favor``."""
    key = unicodedata.normalize("NFKC", label).strip().casefold()
    return next((stance for stance, spellings in SPELLINGS.items() if key in spellings), key)


class Stance(Record):
    input_fields = ("target", "text")
    answer_fields = ("label",)

    target: Text
    text: Text
    label: str | None = None

    @field_validator("label", mode="before")
    @classmethod
    def _spell_label(cls, label: Any) -> Any:
        if not isinstance(label, str | int):
            return label
        label = str(label).strip()
        return label_key(label) if label_key(label) in STANCES else label or None

    @property
    def written_in(self) -> Detected | None:
        """The target is often a name, in any language."""
        return language_of(self.text)

    @property
    def split_key(self) -> str:
        """A post may come once for each of its targets."""
        return json.dumps(self.text) if self.group is None else str(self.group)

    @property
    def stratum(self) -> str:
        return self.target_key

    @property
    def target_key(self) -> str:
        """Equal for ``IphoneSE`` and ``iPhone SE``."""
        return "".join(self.target.casefold().split())
