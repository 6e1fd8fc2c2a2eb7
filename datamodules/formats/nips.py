"""The ``.eg`` files of Yin et al., which give the entities of the NIPS abstracts, line for line."""

import re
from pathlib import Path

from zoo.errors import ZooError
from zoo.files import read_text
from zoo.text.syntax import Function

ENTITY = re.compile(r"(?P<word>.+):(?P<mentions>\d{1,9}-[123](?:\|\d{1,9}-[123])*)")
FUNCTION_CODES: dict[str, Function] = {"1": "other", "2": "object", "3": "subject"}

Entities = list[dict[str, Function]]


def entities_beside(path: Path, texts: dict[int, list[str]]) -> dict[int, Entities]:
    """By line number, as ``texts`` are. Empty if there is no such file."""
    graphs = next((file for suffix in (".eg", ".EG") if (file := path.with_suffix(suffix)).is_file()), None)
    if graphs is None or not texts:
        return {}
    lines = dict(enumerate(read_text(graphs).removesuffix("\n").split("\n"), 1))
    if len(lines) < max(texts):
        raise ZooError(
            f"{graphs} ends at line {len(lines)}, and {path} at line {max(texts)}; "
            "a text with no entity needs an empty line"
        )
    if strays := [number for number, line in lines.items() if line.strip() and number not in texts]:
        raise ZooError(f"{graphs}:{strays[0]}: these entities have no text on the same line of {path}")
    return {number: _entities(lines[number], sentences, f"{graphs}:{number}") for number, sentences in texts.items()}


def _entities(line: str, sentences: list[str], origin: str) -> Entities:
    entities: Entities = [{} for _ in sentences]
    for item in line.split():
        if not (entity := ENTITY.fullmatch(item)):
            raise ZooError(f"{origin}: '{item}' is not an entity such as model:0-3|2-1 (word:sentence-role|...)")
        word = entity["word"]
        for mention in entity["mentions"].split("|"):
            position, code = int(mention[:-2]), mention[-1]
            if position >= len(sentences) or word.lower() not in sentences[position].lower():
                raise ZooError(f"{origin}: the text on the same line has no '{word}' in sentence {position} (from 0)")
            entities[position][word] = FUNCTION_CODES[code]
    return entities
