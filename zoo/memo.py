"""Results that are slow to compute and small to keep, such as parses, shared by runs through SQLite."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

import xxhash

from zoo.console import progress
from zoo.errors import ZooError
from zoo.files import cache_folder

# So many are computed and committed at once, so that a kill loses little.
CHUNK = 512


def recall(shelf: str, inputs: Sequence[Any], compute: Callable[[list[Any]], list[Any]]) -> list[Any]:
    """The result for each input. Both are JSON values, and ``shelf`` names all else that results depend on."""
    keys = [xxhash.xxh3_128_digest(json.dumps([shelf, each]).encode()) for each in inputs]
    path = cache_folder() / "results.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, value TEXT)")
            found = dict(row for key in keys for row in store.execute("SELECT * FROM results WHERE key = ?", [key]))
            missing = list({key: each for key, each in zip(keys, inputs, strict=True) if key not in found}.items())
            with progress("Analysing", len(missing)) as advance:
                for start in range(0, len(missing), CHUNK):
                    new_keys, new_inputs = zip(*missing[start : start + CHUNK], strict=True)
                    rows = list(zip(new_keys, map(json.dumps, compute(list(new_inputs))), strict=True))
                    with store:
                        store.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", rows)
                    found.update(rows)
                    advance(len(rows))
    except sqlite3.Error as error:
        raise ZooError(f"cannot use the cache {path} ({error}); it is safe to delete") from None
    return [json.loads(found[key]) for key in keys]
