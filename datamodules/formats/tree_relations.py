"""The relations of a discourse tree, as records of two units."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

from zoo.console import note
from zoo.records import DiscourseTree
from zoo.text.words import joined

KEPT_AT_EACH_END = 300
"""Characters. Whole units would make the records of a deep tree grow with the square of its text."""


def relations_of(tree: DiscourseTree) -> Iterator[dict[str, Any]]:
    """A record per inner node, with the EDU before and the EDU after as context."""
    if tree.edus is None or tree.nodes is None:
        note(f"Left out {tree.origin}, which has no tree to take relations from.")
        return
    edus, name = tree.edus, tree.input_key if tree.id is None else tree.id
    offsets = list(accumulate(map(len, edus), initial=0))
    for node in tree.nodes:
        left, right = _ends(edus, offsets, node.start, node.split), _ends(edus, offsets, node.split, node.end)
        fields = {
            "id": f"{name}:{node.start}-{node.split}-{node.end}",
            "group": name if tree.group is None else tree.group,
            "train_only": tree.train_only,
            "before": edus[node.start - 1] if node.start else None,
            "left": "…".join(left),
            "right": "…".join(right),
            "after": edus[node.end] if node.end < len(edus) else None,
            "relation": node.relation,
            "nuclearity": node.nuclearity,
        }
        yield fields | {"abridged": True} if len(left + right) > 2 else fields


def _ends(edus: Sequence[str], offsets: Sequence[int], start: int, end: int) -> list[str]:
    """The unit whole, or if it is long, its first EDUs and its last."""
    head_end = bisect_left(offsets, offsets[start] + KEPT_AT_EACH_END)
    tail_start = bisect_right(offsets, offsets[end] - KEPT_AT_EACH_END) - 1
    if head_end >= tail_start:
        return [joined(edus[start:end])]
    return [joined(edus[start:head_end]), joined(edus[tail_start:end])]
