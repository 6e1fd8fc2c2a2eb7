"""Gui's clause table and its rebalanced copies, ECPE's blocks, and tables of raw text with an emotion word."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from datamodules.formats.base import Formats, Rows
from datamodules.formats.tables import Columns, read_separated
from zoo.console import note
from zoo.errors import ZooError
from zoo.text.words import unspaced

COLUMNS = Columns(
    {
        "text": ("passage", "content", "post", "document", "文本", "内容", "正文"),
        "emotion_word": ("emotionword", "keyword", "word", "情感词", "情绪词", "关键词"),
        "emotion": ("emotionclause",),
        "causes": ("cause", "原因"),
        "id": ("编号", "序号"),
        "group": (),
    },
    required=("text", "emotion_word"),
)


def _row(*cells: str) -> re.Pattern[str]:
    """Cells between commas, or as a spreadsheet saves them again. The last may hold further commas."""
    return re.compile(r"\s*[,;\t]\s*".join(f'"?{cell}"?' for cell in cells) + r"\s*", re.IGNORECASE)


CELL = r'[^,;\t"]*'
# A rebalanced file has the emotion's category as a further second column.
GUI_ROW = _row(
    r"(?P<document>\d+)(?:[,;\t][^\W\d]+)?",
    r"\d+",
    f"(?P<word>{CELL})",
    r"(?P<offset>-?\d+)",
    "(?P<cause>yes|no)",
    "(?P<clause>.*?)",
)
ECPE_ROW = _row(r"\d+", CELL, f"(?P<word>{CELL})", "(?P<clause>.*?)")
ECPE_OPENING = re.compile(r"(\d+)\s+(\d+)")
ECPE_PAIR = re.compile(r"\(\s*(\d+)\s*,\s*(\d+)\s*\)")

Line = tuple[int, str]


def read_text(text: str, path: Path) -> Rows:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip(' ,;\t"')]
    for skipped, (_, line) in enumerate(lines[:3]):
        is_ecpe = ECPE_OPENING.fullmatch(line) and skipped + 1 < len(lines) and ECPE_PAIR.search(lines[skipped + 1][1])
        if is_ecpe or GUI_ROW.fullmatch(line):
            if skipped:
                note(f"{path}: passed over what stands above line {lines[skipped][0]}.")
            return (_read_ecpe if is_ecpe else _read_gui)(lines[skipped:], path)
    return read_separated(text, path, COLUMNS)


def _read_gui(lines: list[Line], path: Path) -> Rows:
    rows = _matched(lines, GUI_ROW, path, "document, clause number, emotion word, offset, yes or no, clause")
    for document, run in groupby(rows, key=lambda row: row[1]["document"]):
        numbers, clauses = zip(*run, strict=True)
        offsets = [int(clause["offset"]) for clause in clauses]
        if 0 in offsets:
            yield (
                numbers[0],
                {
                    "id": document,
                    "clauses": [unspaced(clause["clause"].rstrip(",;")) for clause in clauses],
                    "emotion": offsets.index(0),
                    "emotion_word": clauses[offsets.index(0)]["word"] or None,
                    "causes": [position for position, clause in enumerate(clauses) if clause["cause"].lower() == "yes"],
                },
            )
        elif numbers != (lines[-1][0],) or len(lines) == 1:  # Gui's file closes with a dummy line
            raise ZooError(f"{path}:{numbers[0]}: no clause of document {document} has the offset 0")
        else:
            note(f"{path}:{numbers[0]}: left out this closing line, a document with no emotion clause.")


def _read_ecpe(lines: list[Line], path: Path) -> Rows:
    """A record for each emotion clause of each document."""
    start = 0
    while start < len(lines):
        number, line = lines[start]
        if not (opening := ECPE_OPENING.fullmatch(line)) or start + 2 + int(opening[2]) > len(lines):
            raise ZooError(f"{path}:{number}: expected a document's number and clause count, and then as many clauses")
        end = start + 2 + int(opening[2])
        pairs = {(int(emotion) - 1, int(cause) - 1) for emotion, cause in ECPE_PAIR.findall(lines[start + 1][1])}
        clauses = [row for _, row in _matched(lines[start + 2 : end], ECPE_ROW, path, "number, category, word, clause")]
        if not pairs or any(not 0 <= emotion < len(clauses) for emotion, _ in pairs):
            raise ZooError(f"{path}:{lines[start + 1][0]}: expected pairs of this document's clauses, such as (2,1)")
        for emotion in sorted({emotion for emotion, _ in pairs}):
            word = clauses[emotion]["word"].partition("&")[0].strip()
            yield (
                number,
                {
                    "id": f"{opening[1]}-{emotion}",
                    "clauses": [unspaced(clause["clause"]) for clause in clauses],
                    "emotion": emotion,
                    "emotion_word": None if word.lower() in ("", "null") else word,
                    "causes": sorted(cause for its_emotion, cause in pairs if its_emotion == emotion),
                },
            )
        start = end


def _matched(lines: list[Line], row: re.Pattern[str], path: Path, columns: str) -> Iterator[tuple[int, re.Match[str]]]:
    for number, line in lines:
        if not (match := row.fullmatch(line)):
            raise ZooError(f"{path}:{number}: expected the columns {columns}")
        yield number, match


FORMATS = Formats(read_text, columns=COLUMNS)
