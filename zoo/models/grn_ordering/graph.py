"""The graph of a text: which entities its sentences share, and which sentences support a claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations

from zoo.text.syntax import FUNCTIONS, Analysis, Function

LABELS = (*FUNCTIONS, "claim", "evidence")


@dataclass
class TextGraph:
    entities: dict[str, dict[int, Function]]
    """Each word that is an entity of two or more sentences, with its function in each."""
    claims: dict[int, list[int]]
    """Each supported sentence, with its supporters."""

    @property
    def mentions(self) -> list[tuple[int, int, int]]:
        """Sentence, node and label. The entities' nodes come first, and then one for each claim."""
        nodes: list[Mapping[int, str]] = [*self.entities.values()]
        nodes += [{claim: "claim"} | dict.fromkeys(evidence, "evidence") for claim, evidence in self.claims.items()]
        return [(sentence, i, LABELS.index(label)) for i, node in enumerate(nodes) for sentence, label in node.items()]

    @property
    def links(self) -> list[tuple[int, ...]]:
        """Both ways, between sentences that share an entity or are claim and evidence."""
        supports = [(claim, supporter) for claim, evidence in self.claims.items() for supporter in evidence]
        return sorted({pair for group in (*self.entities.values(), *supports) for pair in permutations(group, 2)})


def entities_of(sentence: str, analysis: Analysis) -> dict[str, Function]:
    """A word that occurs twice keeps the function of higher priority."""
    found = [
        (sentence[start:end].lower(), function)
        for (start, end), function in zip(analysis.words, analysis.functions, strict=True)
    ]
    return {word: wanted for wanted in reversed(FUNCTIONS) for word, function in found if function == wanted}


def shared_entities(sentences: Sequence[Mapping[str, Function]]) -> dict[str, dict[int, Function]]:
    entities: dict[str, dict[int, Function]] = {}
    for position, words in enumerate(sentences):
        for word, function in sorted(words.items()):
            entities.setdefault(word, {})[position] = function
    return {word: mentions for word, mentions in entities.items() if len(mentions) > 1}


def supported_claims(table: Sequence[Sequence[float]], threshold: float) -> dict[int, list[int]]:
    """``table[i][j]`` is the probability that ``i`` supports ``j``."""
    supporters = {j: [i for i, row in enumerate(table) if i != j and row[j] > threshold] for j in range(len(table))}
    return {claim: evidence for claim, evidence in supporters.items() if evidence}
