"""Two sentences, and which supports which."""

import re
from typing import Any, Literal, get_args

from pydantic import field_validator

from zoo.records.base import Record, Text

Support = Literal["a_supports_b", "b_supports_a", "none"]
SUPPORTS: tuple[Support, ...] = get_args(Support)


class ArgumentRelation(Record):
    input_fields = ("a", "b")
    answer_fields = ("label",)

    a: Text
    b: Text
    label: Support | None = None

    @field_validator("label", mode="before")
    @classmethod
    def _spell_label(cls, label: Any) -> Any:
        """Take ``A supports B`` for ``a_supports_b``."""
        return re.sub(r"[\s-]+", "_", label.strip().lower()) or None if isinstance(label, str) else label

    @property
    def split_key(self) -> str:
        """A pair may come in both orders."""
        return "\n".join(sorted([self.a, self.b])) if self.group is None else str(self.group)

    @property
    def stratum(self) -> str:
        return self.label or ""
