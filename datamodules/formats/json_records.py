"""JSON Lines, a JSON array, or objects printed over several lines each."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ftfy.fixes

from zoo.errors import ZooError

OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')
SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
GAP = re.compile(r"[\s,\ufeff]*")


def looks_like_json(text: str) -> bool:
    return bool(OPENING.match(text))


def read_objects(text: str, path: Path, first_line: int = 1) -> Iterator[tuple[int, Any]]:
    """Each top-level value, or each item of a top-level array, with the line on which it starts."""
    decoder, position, end = json.JSONDecoder(strict=False), 0, len(text)
    if text.lstrip().startswith("[") and text.rstrip().endswith("]"):
        position, end = text.index("[") + 1, text.rindex("]")
    line, counted_to = first_line, 0
    while (position := _after_gap(text, position)) < end:
        line, counted_to = line + text.count("\n", counted_to, position), position
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            place = f"column {error.colno}" if error.lineno + first_line - 1 == line else f"line {error.lineno}"
            raise ZooError(f"{path}:{line}: broken JSON: {error.msg.removesuffix(' at')} at {place}") from None
        except RecursionError:
            raise ZooError(f"{path}:{line}: the JSON is nested too deeply") from None
        if SURROGATE.search(text, counted_to, position):  # a post cut in the middle of an emoji leaves half a pair
            value = json.loads(ftfy.fixes.fix_surrogates(json.dumps(value, ensure_ascii=False)))
        yield line, value


def _after_gap(text: str, position: int) -> int:
    gap = GAP.match(text, position)
    return gap.end() if gap else position
