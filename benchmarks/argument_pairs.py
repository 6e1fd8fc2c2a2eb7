"""hgcn_ape beside a plain pass of its encoder, on the same passages of the RR dev file.

python benchmarks/argument_pairs.py [--passages 24] [--skip 0]
"""

import argparse
import statistics
import tempfile
from functools import partial
from itertools import groupby
from pathlib import Path

import torch
from timing import precisions, print_machine, print_ratios, seconds

import zoo
from datamodules.catalogue import CORPORA
from datamodules.formats import read_records
from datamodules.module import RecordDataModule
from zoo.cli.settings import layered_config, resolve
from zoo.encoders import FeatureCache, pretrained
from zoo.runs import weights
from zoo.runs.start import start_network
from zoo.runs.training import Training
from zoo.tasks import ARGUMENT_PAIRS
from zoo.tasks.module import TaskModule
from zoo.tasks.optimizer import OptimizerSettings


def plain_pass(blocks: list[str]) -> float:
    """One float32 forward per passage, padded to its longest sentence, on the text as the corpus writes it."""
    tokenizer, model = pretrained.load(pretrained.locate("google-bert/bert-base-uncased", None)[0])
    rows = ([line.split("\t") for line in block.split("\n")] for block in blocks)
    passages = [[row[0] for row in side] for block in rows for _, side in groupby(block, key=lambda row: row[3])]

    @torch.no_grad()
    def encode(passages: list[list[str]]) -> None:
        for sentences in passages:
            model(**tokenizer(sentences, padding=True, truncation=True, max_length=200, return_tensors="pt"))

    encode(passages[:1])
    return seconds(partial(encode, passages))


def warm_epoch(preset: str, precision: str, records: list, folder: Path) -> float:
    """Train as `zoo fit` does, leave the weights in the folder, and return the median epoch after the first."""
    flags = [f"--model.encoder.precision={precision}", "--trainer.max_epochs=6", "--trainer.accelerator=cpu"]
    config = resolve(layered_config("hgcn_ape", preset, []), flags)
    network, settings = start_network(config["model"], records, seed=0)
    network.encoder.cache = FeatureCache()
    module = TaskModule(network, network.scorer(records), OptimizerSettings(**config["optimizer"]))
    training = Training(module, config, folder)
    training.run(RecordDataModule(records, records[:1], batch_size=config["data"]["batch_size"]), resume=False)
    weights.save(folder, network, weights.Description("hgcn_ape", preset, "benchmark", settings))
    return statistics.median(row["seconds"] for row in training.best.history[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passages", type=int, default=24, help="how many reviews, each with its reply")
    parser.add_argument("--skip", type=int, default=0, help="how many to pass over first")
    arguments = parser.parse_args()
    chosen = slice(arguments.skip, arguments.skip + arguments.passages)
    path = CORPORA["rr_small"].train[0].fetch()
    records = read_records(path, ARGUMENT_PAIRS)[chosen]
    inputs = [{"review": record.review, "reply": record.reply} for record in records]

    print_machine()
    times = {"plain pass": plain_pass(path.read_text(encoding="utf-8").strip("\n").split("\n\n")[chosen])}
    for preset in ("default", "plus"):
        for precision in precisions():
            with tempfile.TemporaryDirectory() as folder:
                times[f"{preset}, {precision}: training epoch, warm cache"] = warm_epoch(
                    preset, precision, records, Path(folder)
                )
                predictor = zoo.load(folder, device="cpu")
            predictor.predict(inputs[:1])
            times[f"{preset}, {precision}: prediction, no cache"] = seconds(partial(predictor.predict, inputs))
    print_ratios(times)


if __name__ == "__main__":
    main()
