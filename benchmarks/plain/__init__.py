"""Each paper as one would first write it with `transformers` and PyTorch: float32, padded, and with no cache.

They exist to be timed, so they have the real sizes and random weights. They are not charged for word segmentation,
syntax or the search for paths, which ours pay for.
"""

from plain.bsai import PlainBsai
from plain.discourse_parser import PlainParser
from plain.grn_ordering import PlainOrdering
from plain.hgcn_ape import PlainPass
from plain.kag_ece import PlainKag
from plain.local_inference import PlainInference
from plain.p_roberta_mpot import PlainPrompt

PLAIN = {
    "hgcn_ape": PlainPass,
    "p_roberta_mpot": PlainPrompt,
    "kag_ece": PlainKag,
    "bsai": PlainBsai,
    "grn_ordering": PlainOrdering,
    "local_inference": PlainInference,
    "discourse_parser": PlainParser,
}
