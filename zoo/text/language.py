"""Telling Chinese from English, and both from languages that no model here knows."""

import re
from typing import Literal

from zoo.text.words import HAN, STOP_WORDS, WORD

Language = Literal["zh", "en"]
Detected = Literal["zh", "en", "other"]
LANGUAGE_NAMES = {"zh": "Chinese", "en": "English"}

ADDRESS = re.compile(r"https?://[!-~]+|[@#][A-Za-z0-9_]+")
# Cyrillic to Thai, kana and Hangul. Greek is left out, for formulas.
OTHER_SCRIPT = re.compile(r"[\u0400-\u0e7f\u3040-\u30ff\uac00-\ud7af]")
OTHER_FUNCTION_WORDS = frozenset(
    """
    le la les des du un une est je pas que qui pour dans ce sont der die das und ist nicht ein eine ich mit zu den
    el los las es una y por con para del muy il di che è não uma os em het een niet de
    """.split()  # noqa: SIM905
)


def language_of(text: str) -> Detected | None:
    """None for a text that gives no clear sign, such as a name or a link."""
    text = ADDRESS.sub(" ", text)
    characters, foreign = len(HAN.findall(text)), len(OTHER_SCRIPT.findall(text))
    words = WORD.findall(HAN.sub(" ", text).lower())
    if foreign > max(characters / 2, len(words), 4):
        return "other"
    if characters > len(words):
        return "zh"
    english = sum(word in STOP_WORDS for word in words)
    if sum(word in OTHER_FUNCTION_WORDS for word in words) > english + 1:
        return "other"
    return "en" if english and len(words) >= 3 and not characters else None
