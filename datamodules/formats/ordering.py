"""The formats of texts to put in order: essays, stories cut into sentences, and plain paragraphs."""

import re
from itertools import groupby
from pathlib import Path
from typing import Any

from datamodules.formats import stories
from datamodules.formats.base import COMMON_SUFFIXES, Formats, Rows
from datamodules.formats.essays import Essay, as_essay, note_left_out
from datamodules.formats.pairs import group_of
from datamodules.formats.tables import HEADER_WITHIN, Columns, read_separated
from datamodules.formats.xml import looks_like_xml
from zoo.console import note
from zoo.errors import ZooError
from zoo.text.sentences import sentence_offsets

MIN_SENTENCES = 3
SEPARATOR = re.compile(r"[\t,;|，]")
PROSE = re.compile(r"[.!?。！？，]|[,;] ")
COLUMNS = Columns(
    {
        "text": ("paragraph", "story", "段落", "abstract", "content", "文本", "内容", "內容", "正文", "摘要"),
        "id": ("编号", "序号"),
        "group": (),
    },
    required=("text",),
)


def read_text(text: str, path: Path) -> Rows:
    top = text.lstrip().split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    if any(stories.COLUMNS.fields(SEPARATOR.split(line)) for line in top):
        return stories.read_table(text, path)
    if path.suffix.lower() == ".csv" or COLUMNS.fields(top[:1]) or any(map(_is_header, top)):
        return read_separated(text, path, COLUMNS)
    if looks_like_xml(text) and text.rstrip().endswith(">"):
        raise ZooError(f"{path}: expected JSON, a table or plain text, and found markup")
    if separator := stories.separator_of(text):
        return stories.read_lines(text, path, separator)
    lines = list(enumerate(map(str.strip, text.split("\n")), 1))
    blocks = [list(block) for filled, block in groupby(lines, key=lambda line: bool(line[1])) if filled]
    if any(len(block) > 1 for block in blocks) and all(len(sentence_offsets(line)) <= 1 for _, line in lines):
        note(f"{path} has a sentence on each line, so only empty lines part its texts.")
        return ((block[0][0], {"sentences": [line for _, line in block]}) for block in blocks)
    return ((number, {"text": line}) for number, line in lines if line)


def from_json(value: Any, origin: str) -> list[Any]:
    essay = as_essay(value, origin)
    if essay is None:
        return [value]
    if _short_paragraphs(essay):
        note_left_out(origin, _short_paragraphs, "paragraph", f"of fewer than {MIN_SENTENCES} sentences")
    group = group_of(essay.sentences)
    return [{"group": group, "sentences": part} for part in essay.paragraphs if len(part) >= MIN_SENTENCES]


def _is_header(line: str) -> bool:
    """Of several columns, one of them the text. A title such as "Images, text, and sound" is none."""
    cells = SEPARATOR.split(line)
    return len(cells) > 1 and not PROSE.search(line) and COLUMNS.fields(cells) is not None


def _short_paragraphs(essay: Essay) -> int:
    return sum(0 < len(paragraph) < MIN_SENTENCES for paragraph in essay.paragraphs)


FORMATS = Formats(read_text, from_json, COLUMNS, (*COMMON_SUFFIXES, ".lower"))
