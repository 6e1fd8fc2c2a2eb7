"""A text, a target, and the stance that the text takes on it."""

import json
import unicodedata
from typing import Any

from pydantic import field_validator

from zoo.records.base import Record

FAVOR, AGAINST, NONE = STANCES = ("favor", "against", "none")
SPELLINGS = {
    FAVOR: ("favour", "pro", "support", "支持", "赞成", "贊成"),
    AGAINST: ("con", "oppose", "反对", "反對"),
    NONE: ("non", "neutral", "neither", "中立", "中性"),
}
MAX_CHARACTERS = 500_000


def label_key(label: str) -> str:
    """Equal for all spellings of a label: ``FAVOR``, ``pro`` and ``支持`` are all ``favor``."""
    key = unicodedata.normalize("NFKC", label).strip().casefold()
    return next((stance for stance, spellings in SPELLINGS.items() if key in spellings), key)


class Stance(Record):
    input_fields = ("target", "text")
    answer_fields = ("label",)

    target: str
    text: str
    label: str | None = None

    @field_validator("target", "text", mode="before")
    @classmethod
    def _check_text(cls, text: Any) -> Any:
        text = str(text) if type(text) in (int, float) else text
        if text is None or (isinstance(text, str) and not text.strip()):
            raise ValueError("it is empty")
        if isinstance(text, str) and len(text) > MAX_CHARACTERS:
            raise ValueError(f"longer than the limit of {MAX_CHARACTERS:,} characters")
        return text

    @field_validator("label", mode="before")
    @classmethod
    def _spell_label(cls, label: Any) -> Any:
        if not isinstance(label, str | int):
            return label
        label = str(label).strip()
        return label_key(label) if label_key(label) in STANCES else label or None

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
