"""The paragraphs of GCDT, which keeps them apart from its trees: in ``xml/``, with a sentence to a line."""

import re
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from xml.sax.saxutils import unescape

from zoo.console import note
from zoo.files import read_text

TAG = re.compile(r"</?[a-z][^<>]*>")
FOOTNOTE = r"-LSB-.{1,12}?-RSB-"
SENTENCE_END = re.compile(rf"[。！？.．!?…](?:[”’」』）)\"\s]|{FOOTNOTE})*$")


def paragraph_starts(edus: Sequence[str], rs3_path: Path) -> list[int] | None:
    """The EDUs after an empty line, a tag, or a line that is no sentence, such as a heading. None without the file."""
    folder = rs3_path.absolute().parent
    path = folder.parent.parent / "xml" / folder.name / f"{rs3_path.stem}.xml"
    if not path.is_file():
        return None
    # Read by line, as one of the corpus's files is not well-formed XML.
    lines = [_squeezed(unescape(TAG.sub("", line))) for line in read_text(path).split("\n")]
    units = [_squeezed(edu) for edu in edus]
    if "".join(lines) != "".join(units):
        note(f"Took no paragraphs from {path}, whose text differs from that of {rs3_path.name}.")
        return None
    line_ends = accumulate(map(len, lines))
    breaks = {0, *(end for line, end in zip(lines, line_ends, strict=True) if not SENTENCE_END.search(line))}
    return [edu for edu, start in enumerate(accumulate(map(len, units[:-1]), initial=0)) if start in breaks]


def _squeezed(text: str) -> str:
    return "".join(text.split())
