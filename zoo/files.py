"""Reading users' text, and writing files so that a kill never leaves half of one."""

import json
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import chardet
import platformdirs

from zoo.errors import ZooError


def cache_folder() -> Path:
    return Path(os.environ.get("ZOO_CACHE") or platformdirs.user_cache_dir("discourse-zoo")).expanduser()


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text with ``\\n`` line ends. The encoding is detected unless it is given."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ZooError(f"cannot read {path}: {error.strerror}") from None
    encoding = encoding or chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    if encoding is None:
        raise ZooError(f"{path} is not a text file")
    try:
        return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ZooError(f"{path}:{line}: this is not {encoding} text; save the file as UTF-8") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of ``path`` once the block has succeeded."""
    if path.is_char_device() or path.is_fifo():  # such as /dev/null, which must be written to and never replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        shutil.rmtree(scratch) if scratch.is_dir() else scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path, "utf-8"))
    except json.JSONDecodeError as error:
        raise ZooError(f"{path}:{error.lineno}: broken JSON: {error.msg}") from None


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=2) + "\n")
