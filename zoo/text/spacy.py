"""Words and dependencies from a spaCy pipeline, in Chinese or English."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from zoo.errors import ZooError
from zoo.text.syntax import Analysis, Function, role_position

# The labels of spaCy's English and Chinese pipelines, and those of Universal Dependencies.
ACTIVE_SUBJECTS, PASSIVE_SUBJECTS = ("nsubj", "nsubj:xsubj"), ("nsubjpass", "nsubj:pass")
OBJECTS, PREPOSITIONAL_OBJECTS = ("dobj", "obj"), ("pobj", "nmod:prep", "obl")
FUNCTION_OF: dict[str, Function] = {
    **dict.fromkeys(ACTIVE_SUBJECTS + PASSIVE_SUBJECTS, "subject"),
    **dict.fromkeys(OBJECTS, "object"),
    **dict.fromkeys(PREPOSITIONAL_OBJECTS, "other"),
}
ROLE_OF = dict.fromkeys(ACTIVE_SUBJECTS, "A0") | dict.fromkeys(PASSIVE_SUBJECTS + OBJECTS, "A1")
VERBS = ("VERB", "AUX", "")  # a pipeline with no tagger leaves the part of speech empty


class Spacy:
    """``source`` is an installed pipeline, such as ``zh_core_web_sm`` or ``en_core_web_sm``, or its folder.

    spaCy has no semantic roles, so they are derived from dependencies. Each verb with a subject or an object is a
    predicate. The phrase of its subject is A0; that of its object, or of its subject in the passive, is A1.
    """

    def __init__(self, source: str) -> None:
        try:
            import spacy
        except ImportError:
            raise ZooError("the spacy package is not installed; install this project's `spacy` extra") from None
        folder = Path(source).expanduser()
        if not (folder.is_dir() or spacy.util.is_package(source)):
            raise ZooError(f"no spaCy pipeline or folder is named '{source}'; try: python -m spacy download {source}")
        try:
            self.pipeline = spacy.load(folder if folder.is_dir() else source, exclude=["ner", "lemmatizer"])
        except (ImportError, OSError, ValueError) as error:
            raise ZooError(f"cannot load the spaCy pipeline '{source}': {error}") from None
        if not self.pipeline("We read.").has_annotation("DEP"):
            raise ZooError(f"the spaCy pipeline '{source}' has no dependency parser")

    def __call__(self, sentences: Sequence[str]) -> list[Analysis]:
        return [_analysis([token for token in doc if not token.is_space]) for doc in self.pipeline.pipe(sentences)]


def _analysis(words: list[Any]) -> Analysis:
    return Analysis(
        words=[(word.idx, word.idx + len(word)) for word in words],
        functions=[FUNCTION_OF.get(word.dep_) for word in words],
        roles=[_roles(word, words) for word in words if _is_predicate(word)],
    )


def _is_predicate(word: Any) -> bool:
    return word.pos_ in VERBS and any(child.dep_ in ROLE_OF for child in word.children)


def _roles(verb: Any, words: list[Any]) -> list[int]:
    names = {word.i: ROLE_OF[child.dep_] for child in verb.children if child.dep_ in ROLE_OF for word in child.subtree}
    names[verb.i] = "V"
    return [role_position(names.get(word.i, "O")) for word in words]
