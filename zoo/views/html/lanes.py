"""Where the threads of a paragraph run in its margin."""

from collections.abc import Sequence

from zoo.views.reading.paragraph import Thread


def lanes(threads: Sequence[Thread]) -> list[int]:
    """Each thread takes the first lane that is free where it opens."""
    taken_until: dict[int, int] = {}
    chosen = []
    for thread in threads:
        lane = next((lane for lane, end in taken_until.items() if end < min(thread.labels)), len(taken_until))
        taken_until[lane] = max(thread.labels)
        chosen.append(lane)
    return chosen
