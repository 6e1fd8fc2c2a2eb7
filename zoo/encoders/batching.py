"""Batches by token budget."""

from collections.abc import Iterable, Iterator


def by_budget(sizes: Iterable[int], budget: int) -> Iterator[slice]:
    """Cut a sequence into runs whose sizes add up to at most the budget. A larger item goes alone."""
    start = end = used = 0
    for size in sizes:
        if end > start and used + size > budget:
            yield slice(start, end)
            start, used = end, 0
        end, used = end + 1, used + size
    if end > start:
        yield slice(start, end)
