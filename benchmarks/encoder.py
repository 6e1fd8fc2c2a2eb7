"""The encoder beside the machine's matrix-multiply rate. Only the products of real tokens count."""

import statistics
from functools import partial
from pathlib import Path

from plain.parts import CHINESE
from timing import matmul_gflops, precisions, print_table, seconds
from workloads import WORKLOADS, Workload

from zoo.encoders import Encoder, EncoderSettings

ROUNDS = 5


def texts_by_kind() -> dict[str, list[str]]:
    paragraphs, documents = (WORKLOADS[model].splits.test for model in ("grn_ordering", "discourse_parser"))
    whole = "".join(edu for record in documents for edu in record.edus)
    return {
        "sentences": list(dict.fromkeys(sentence for record in paragraphs for sentence in record.sentences))[:300],
        "full windows": [whole[start : start + 700] for start in range(0, 10_000, 700)],
    }


def report(workloads: list[Workload], folder: Path) -> None:
    rows = []
    for precision in precisions():
        encoder = Encoder(EncoderSettings(CHINESE, precision=precision)).eval()
        for kind, texts in texts_by_kind().items():
            ids, size = encoder.tokenize(texts)[0], encoder.size
            operations = encoder.depth * sum(24 * len(text) * size**2 + 4 * len(text) ** 2 * size for text in ids)
            # They take turns, so that a change in the machine's speed meets both.
            rounds = [(seconds(partial(encoder.prepare, ids)), matmul_gflops(encoder.dtype)) for _ in range(ROUNDS)]
            taken, rate = map(statistics.median, zip(*rounds, strict=True))
            ours = operations / taken / 1e9
            rows.append([precision, kind, sum(map(len, ids)) / taken, ours, rate, f"{ours / rate:.0%}"])
    print_table(["precision", "texts", "tokens/s", "GFLOP/s", "matrix product", "share"], rows, 2)
