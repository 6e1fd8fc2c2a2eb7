"""Chinese words, dependencies and semantic roles from LTP 4, whose makers charge for commercial use."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub

from zoo.errors import ZooError
from zoo.text.sentences import Span
from zoo.text.syntax import Analysis, Function, role_position

FUNCTION_OF: dict[str, Function] = {"SBV": "subject", "VOB": "object", "POB": "other"}
TASKS = ("cws", "dep", "srl")
MAX_TOKENS = 510
BATCH_TOKENS = 1024
BREAKS = (re.compile(r"[。！？；!?;]"), re.compile(r"[，、：,:]"), re.compile(r"\s"))


class Piece(NamedTuple):
    """As much of a sentence as LTP reads at once."""

    text: str
    start: int
    tokens: int


class Ltp:
    """``source`` is a hub name or a folder. Take only models that you trust: LTP calls what their config names."""

    def __init__(self, source: str = "LTP/small") -> None:
        try:
            import ltp
        except ImportError:
            raise ZooError("the ltp package is not installed; install this project's `ltp` extra") from None
        folder = _folder(source)
        try:
            with redirect_stdout(io.StringIO()):  # LTP chats on stdout, which is for results
                self.model = ltp.LTP(str(folder))
        except Exception as error:  # its failures share no base class
            raise ZooError(f"cannot load the LTP model in {folder}: {error!r}") from None
        if not set(TASKS) <= set(self.model.supported_tasks):
            raise ZooError(f"the LTP model '{source}' lacks dependencies or semantic roles; take one like LTP/small")
        self.tokenizer = self.model.tokenizer
        self.tokenizer.batch_encode_plus = self.tokenizer.__call__  # LTP calls it, and transformers 5 has removed it

    def __call__(self, sentences: Sequence[str]) -> list[Analysis]:
        pieces = [list(self._pieces(sentence)) for sentence in sentences]
        analyses: dict[Piece, Analysis] = {}
        for batch in _batches({piece for parts in pieces for piece in parts}):
            # LTP finds the words itself, since a batch of ready words gains a phantom word from its padding.
            found = self.model.pipeline([piece.text for piece in batch], tasks=list(TASKS))
            analyses.update(zip(batch, map(_analysis, batch, found.cws, found.dep, found.srl), strict=True))
        return [_concatenated([analyses[piece] for piece in parts]) for parts in pieces]

    def _pieces(self, text: str, start: int = 0) -> Iterator[Piece]:
        """LTP crashes on text with no token, and cuts text with too many in silence."""
        tokens = len(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))
        if tokens > MAX_TOKENS:
            cut = _break_near_middle(text)
            yield from self._pieces(text[:cut], start)
            yield from self._pieces(text[cut:], start + cut)
        elif tokens:
            yield Piece(text, start, tokens)


def _folder(source: str) -> Path:
    """LTP's own download passes arguments that huggingface_hub has removed."""
    folder = Path(source).expanduser()
    if not folder.is_dir():
        try:
            folder = Path(huggingface_hub.snapshot_download(source))
        except Exception as error:  # the hub client's failures share no base class
            reason = str(error).strip().partition("\n")[0]
            raise ZooError(f"cannot get the LTP model '{source}': no such folder, and the hub says: {reason}") from None
    if not (folder / "config.json").is_file():
        raise ZooError(f"{folder} is not an LTP model: it has no config.json")
    return folder


def _break_near_middle(text: str) -> int:
    """After the strongest kind of break in the middle half of the text; failing all, the middle itself."""
    middle, quarter = len(text) // 2, len(text) // 4
    for pattern in BREAKS:
        if ends := [mark.end() for mark in pattern.finditer(text, quarter, middle + quarter)]:
            return min(ends, key=lambda end: abs(end - middle))
    return middle


def _batches(pieces: set[Piece]) -> Iterator[list[Piece]]:
    """Pieces of like length. Memory grows with the square of the length, so long ones go in small batches."""
    waiting = sorted(pieces, key=lambda piece: (-piece.tokens, piece))
    while waiting:
        size = BATCH_TOKENS // waiting[0].tokens
        yield waiting[:size]
        waiting = waiting[size:]


def _analysis(piece: Piece, words: list[str], dependencies: dict[str, Any], frames: list[dict[str, Any]]) -> Analysis:
    return Analysis(
        words=list(_offsets(piece, words)),
        functions=[FUNCTION_OF.get(label) for label in dependencies["label"]],
        roles=[_roles(frame, len(words)) for frame in frames],
    )


def _offsets(piece: Piece, words: list[str]) -> Iterator[Span]:
    """LTP's words are slices of the text, each with the white space after it."""
    position = 0
    for word in words:
        position = piece.text.index(word, position)
        yield piece.start + position, piece.start + position + len(word.rstrip())
        position += len(word)


def _roles(frame: dict[str, Any], length: int) -> list[int]:
    names = ["O"] * length
    for role, _, first, last in frame["arguments"]:
        names[first : last + 1] = [role] * (last + 1 - first)
    names[frame["index"]] = "V"
    return [role_position(name) for name in names]


def _concatenated(parts: list[Analysis]) -> Analysis:
    """A predicate gives no role to the words of other pieces."""
    whole, length = Analysis(words=[], functions=[], roles=[]), sum(len(part.words) for part in parts)
    no_roles = [role_position("O")] * length
    for part in parts:
        start, end = len(whole.words), len(whole.words) + len(part.words)
        whole.roles += [no_roles[:start] + roles + no_roles[end:] for roles in part.roles]
        whole.words += part.words
        whole.functions += part.functions
    return whole
