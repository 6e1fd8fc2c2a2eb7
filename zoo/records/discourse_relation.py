"""Two units of a text, their relation, and which is the nucleus."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, StringConstraints

from zoo.records.base import MAX_CHARACTERS, Record, Text

CDTB_CLASSES = {
    "因果": ("因果", "推断", "假设", "目的", "条件", "背景"),
    "并列": ("并列", "顺承", "递进", "选择", "对比"),
    "转折": ("转折", "让步"),
    "解说": ("解说", "总分", "例证", "评价"),
}
CLASS_OF = {fine: name for name, members in CDTB_CLASSES.items() for fine in members} | {"same-unit": "same-unit"}


def coarse(relation: str) -> str:
    """One of CDTB's four classes, or else the part before the hyphen, as in ``joint-list``."""
    return CLASS_OF.get(relation, relation.partition("-")[0] or relation)


def _spell_relation(relation: Any) -> Any:
    """Letter case and CDTB's suffixes, as in 因果关系 and 因果类, make no difference."""
    if not isinstance(relation, str | int):
        return relation
    name = str(relation).strip().lower()
    bare = name.removesuffix("关系").removesuffix("类")
    return bare if bare in CLASS_OF else name or None


def _spell_nuclearity(nuclearity: Any) -> Any:
    return nuclearity.strip().upper() or None if isinstance(nuclearity, str) else nuclearity


Nuclearity = Literal["NS", "SN", "NN"]
NUCLEARITIES: tuple[Nuclearity, ...] = get_args(Nuclearity)
SPELT_RELATION, SPELT_NUCLEARITY = BeforeValidator(_spell_relation), BeforeValidator(_spell_nuclearity)
Context = Annotated[str, StringConstraints(max_length=MAX_CHARACTERS)]


class DiscourseRelation(Record):
    input_fields = ("before", "left", "between", "right", "after")
    answer_fields = ("relation", "nuclearity")

    left: Text
    right: Text
    before: Context | None = None
    between: Context | None = None
    after: Context | None = None
    relation: Annotated[str | None, SPELT_RELATION] = None
    nuclearity: Annotated[Nuclearity | None, SPELT_NUCLEARITY] = None

    @property
    def is_labelled(self) -> bool:
        """Many corpora have no nuclearity."""
        return self.relation is not None

    @property
    def stratum(self) -> str:
        return coarse(self.relation or "")
