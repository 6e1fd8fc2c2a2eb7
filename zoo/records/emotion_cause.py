"""Clauses, the one that states an emotion, and those that cause it."""

import re
from typing import Any, Self

from pydantic import field_validator, model_validator

from zoo.records.base import Record, Text, check_spans, check_units, true_offsets
from zoo.text.sentences import Span, clause_offsets
from zoo.text.words import letters, mentions

MAX_CLAUSES = 2000


class EmotionCause(Record):
    """``clauses`` and ``emotion`` are filled in from ``text`` and ``emotion_word``."""

    input_fields = ("clauses", "emotion")
    answer_fields = ("causes",)

    text: Text | None = None
    emotion_word: Text | None = None
    clauses: list[str] = []  # noqa: RUF012
    clause_offsets: list[Span] | None = None
    emotion: int = -1
    causes: list[int] | None = None

    @model_validator(mode="before")
    @classmethod
    def _keep_category(cls, fields: Any) -> Any:
        """Beside an emotion word, many tables have a column ``emotion`` with a name such as sadness."""
        if isinstance(fields, dict) and "emotion_word" in fields and str(fields.get("emotion", 0)).strip().isalpha():
            return {"emotion_category" if name == "emotion" else name: value for name, value in fields.items()}
        return fields

    @field_validator("causes", mode="before")
    @classmethod
    def _list_causes(cls, causes: Any) -> Any:
        """Take a table's cell, such as ``1, 2``."""
        return re.findall(r"[^\s,;，、\[\]]+", str(causes)) if isinstance(causes, str | int) else causes

    @model_validator(mode="after")
    def _split_and_check(self) -> Self:
        if not self.clauses:
            if self.text is None:
                raise ValueError("give clauses and emotion, or text and emotion_word")
            self.clause_offsets = self.clause_offsets or clause_offsets(self.text)
            check_spans("clause_offsets", self.clause_offsets, len(self.text), "character")
            self.clauses = [self.text[start:end] for start, end in self.clause_offsets]
        if self.clause_offsets:
            self.clause_offsets = true_offsets("clauses", self.text, self.clauses, self.clause_offsets)
        check_units("clauses", self.clauses, MAX_CLAUSES)
        if "emotion" not in self.model_fields_set:
            self.emotion = self._clause_of_emotion_word()
        for field, positions in (("emotion", [self.emotion]), ("causes", self.causes or [])):
            if outside := [position for position in positions if not 0 <= position < len(self.clauses)]:
                raise ValueError(f"{field}: {outside[0]} is not among the clauses, 0 to {len(self.clauses) - 1}")
        if self.text and self.emotion_word and not mentions(self.clauses[self.emotion], self.emotion_word):
            raise ValueError(f"emotion: clause {self.emotion} does not hold the emotion word '{self.emotion_word}'")
        return self

    def _clause_of_emotion_word(self) -> int:
        if self.emotion_word is None:
            raise ValueError("give emotion_word, or the position of its clause as emotion")
        found = [position for position, clause in enumerate(self.clauses) if mentions(clause, self.emotion_word)]
        if not found:
            raise ValueError(f"the emotion word '{self.emotion_word}' is in no clause of the text")
        if len(found) > 1:
            choices = "; ".join(f"{position} for '{self.clauses[position][:30]}'" for position in found[:5])
            raise ValueError(f"'{self.emotion_word}' is in {len(found)} clauses; choose one by emotion: {choices}")
        return found[0]

    @property
    def split_key(self) -> str:
        """A text may come once for each of its emotions."""
        return letters("".join(self.clauses)) if self.group is None else str(self.group)

    def swapped(self, first: int, second: int) -> Self:
        """A copy in which two clauses have changed places, with their labels."""
        moved = {first: second, second: first}
        fields = {
            "clauses": [self.clauses[moved.get(position, position)] for position in range(len(self.clauses))],
            "emotion": moved.get(self.emotion, self.emotion),
            "causes": self.causes and sorted(moved.get(cause, cause) for cause in self.causes),
        }
        return self.model_copy(update=fields | {"text": None, "clause_offsets": None})
