"""Word vectors in word2vec's binary or text format, and the words nearest to a word."""

import codecs
import io
import json
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from zoo.errors import ZooError
from zoo.files import detect_encoding, read_text

Neighbours = list[tuple[str, float]]
"""Words with their similarity, the nearest first: that is the word itself."""

# The package prints adverts and replaces jieba's global dictionary on import, so it gets a process of its own.
ASK_SYNONYMS = """
import json, sys, synonyms
found = [synonyms.nearby(word, int(sys.argv[1])) for word in sys.argv[2:]]
print("\\n" + json.dumps([[(word, float(score)) for word, score in zip(*pair)] for pair in found]))
"""


def nearest_words(source: str, seeds: Sequence[str], count: int) -> list[Neighbours]:
    """``source`` is a word2vec file, or ``synonyms`` for the package of that name."""
    found = _ask_synonyms(seeds, count) if source == "synonyms" else _search(Path(source).expanduser(), seeds, count)
    for seed, neighbours in zip(seeds, found, strict=True):
        if not neighbours:
            raise ZooError(f"{source} has no vector for '{seed}'")
    return found


def read_vectors(path: Path) -> tuple[list[str], np.ndarray]:
    """The words, and their vectors ``[words, size]``."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ZooError(f"cannot read the word vectors {path}: {error.strerror}") from None
    if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # an editor saved it again
        data = read_text(path).encode()
    header, _, body = data.lstrip().partition(b"\n")
    try:
        count, size = map(int, header.split())
        first_row = next(filter(None, map(bytes.split, io.BytesIO(body))), [])
        is_text = len(first_row) == size + 1 and all(part.isascii() for part in first_row[1:])
        words, rows = _text_rows(body, size) if is_text else _binary_rows(body, count, size)
        vectors = np.stack(rows).reshape(count, size)
        # Numbers would drown the words' encoding. The original tool cuts long words in the middle of a character.
        encoding = detect_encoding(b"\n".join(words), path) if is_text else "utf-8"
        return [word.decode(encoding, "replace") for word in words], vectors
    except (ValueError, OverflowError):
        raise ZooError(
            f"{path} is not a whole word2vec file: a line `words size`, then a vector for each word"
        ) from None


def _text_rows(body: bytes, size: int) -> tuple[list[bytes], list[np.ndarray]]:
    words, rows = [], []
    for line in filter(None, map(bytes.rstrip, body.splitlines())):
        word, *numbers = line.rsplit(maxsplit=size)
        words.append(word)
        rows.append(np.array(numbers, np.float32))
    return words, rows


def _binary_rows(body: bytes, count: int, size: int) -> tuple[list[bytes], list[np.ndarray]]:
    words, rows, position = [], [], 0
    for _ in range(count):
        gap = body.index(b" ", position)
        words.append(body[position:gap].lstrip(b"\n"))
        rows.append(np.frombuffer(body, "<f4", size, gap + 1))
        position = gap + 1 + 4 * size
    return words, rows


def _search(path: Path, seeds: Sequence[str], count: int) -> list[Neighbours]:
    words, vectors = read_vectors(path)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    found = []
    for seed in seeds:
        cosines = vectors @ vectors[words.index(seed)] if seed in words else np.zeros(0)
        found.append([(words[i], float(cosines[i])) for i in np.argsort(-cosines, kind="stable")[:count]])
    return found


def _ask_synonyms(seeds: Sequence[str], count: int) -> list[Neighbours]:
    if find_spec("synonyms") is None:
        raise ZooError("the synonyms package is not installed; install this project's `synonyms` extra")
    command = [sys.executable, "-c", ASK_SYNONYMS, str(count), *seeds]
    child = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if child.returncode:
        reason = (child.stderr.strip().splitlines() or ["no message"])[-1]
        raise ZooError(f"synonyms failed ({reason}); it needs its key, or a file in SYNONYMS_WORD2VEC_BIN_MODEL_ZH_CN")
    return json.loads(child.stdout.splitlines()[-1])
