"""p_roberta_mpot beside a plain transformers loop as the paper describes it, on NLPCC-2016.

python benchmarks/stance.py [--texts 64] [--plain_steps 2]
"""

import argparse
import math
import tempfile
from functools import partial
from pathlib import Path

import torch
from timing import precisions, print_machine, print_ratios, seconds

import zoo
from datamodules.module import RecordDataModule
from zoo.cli.settings import layered_config, resolve, splits_of
from zoo.encoders import FeatureCache, pretrained
from zoo.models.p_roberta_mpot.label_words import OUR_WORDS
from zoo.records.stance import STANCES
from zoo.runs import weights
from zoo.runs.start import start_network
from zoo.runs.training import Training
from zoo.tasks.module import TaskModule
from zoo.tasks.optimizer import OptimizerSettings


class PlainPrompt:
    """float32, padded to 256, logits for every position and word, every layer tuned."""

    def __init__(self, name: str) -> None:
        self.tokenizer, self.model = pretrained.load(pretrained.locate(name, None)[0], masked_lm=True)
        rows = OUR_WORDS["zh"].values()
        self.words = torch.tensor([[self.tokenizer.convert_tokens_to_ids(list(word)) for word in row] for row in rows])
        self.weights = torch.nn.functional.normalize(torch.tensor([list(row.values()) for row in rows]), p=1)
        self.optimizer = torch.optim.AdamW(self.model.parameters(), lr=2e-5)

    def scores(self, records: list) -> torch.Tensor:
        prompts = [
            f"一个[MASK][MASK]观点：{record.text[:220].lower()}，话题：{record.target.lower()}" for record in records
        ]
        inputs = self.tokenizer(prompts, padding="max_length", max_length=256, truncation=True, return_tensors="pt")
        chances = self.model(**inputs).logits[:, 3:5].log_softmax(2)
        return ((chances[:, 0, self.words[..., 0]] + chances[:, 1, self.words[..., 1]]) * self.weights).sum(2)

    @torch.no_grad()
    def predict(self, records: list) -> list:
        self.model.eval()
        return [self.scores(records[start : start + 16]).argmax(1) for start in range(0, len(records), 16)]

    def step(self, records: list) -> None:
        self.model.train()
        classes = torch.tensor([STANCES.index(record.label) for record in records])
        torch.nn.functional.cross_entropy(self.scores(records), classes).backward()
        self.optimizer.step()
        self.optimizer.zero_grad()


def few_shot_config(precision: str) -> dict:
    flags = [
        "--data=nlpcc2016",
        "--data.shots=128",
        f"--model.encoder.precision={precision}",
        "--trainer.accelerator=cpu",
    ]
    return resolve(layered_config("p_roberta_mpot", None, []), flags)


def train(config: dict, shots: list, folder: Path) -> None:
    """As `zoo fit` does, from loading the encoder to saving the weights, on a cold cache."""
    network, settings = start_network(config["model"], shots, seed=0)
    network.encoder.cache = FeatureCache(folder / "cache")
    module = TaskModule(network, network.scorer(shots), OptimizerSettings(**config["optimizer"]))
    Training(module, config, folder).run(
        RecordDataModule(shots, shots[:1], batch_size=config["data"]["batch_size"]), resume=False
    )
    weights.save(folder, network, weights.Description("p_roberta_mpot", "default", "benchmark", settings))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--texts", type=int, default=64, help="how many test texts to predict, spread over the file")
    parser.add_argument(
        "--plain_steps", type=int, default=2, help="timed steps from which the plain run is extrapolated"
    )
    arguments = parser.parse_args()
    config = few_shot_config("auto")
    splits, batch = splits_of(config), config["data"]["batch_size"]
    shots, texts = splits.train, splits.test[:: len(splits.test) // arguments.texts][: arguments.texts]

    print_machine()
    plain = PlainPrompt(config["model"]["encoder"]["name"])
    steps = [seconds(partial(plain.step, shots[i * batch : (i + 1) * batch])) for i in range(arguments.plain_steps + 1)]
    all_steps = config["trainer"]["max_epochs"] * math.ceil(len(shots) / batch)
    training = {"plain training, extrapolated to as many steps": min(steps[1:]) * all_steps}
    prediction = {"plain prediction": seconds(partial(plain.predict, texts))}
    predictors = {"shipped plus": zoo.load("p_roberta_mpot", device="cpu")}
    for precision in precisions():
        with tempfile.TemporaryDirectory() as folder:
            training[f"default, {precision}"] = seconds(partial(train, few_shot_config(precision), shots, Path(folder)))
            predictors[f"default, {precision}"] = zoo.load(folder, device="cpu")
    for name, predictor in predictors.items():
        predictor.predict(shots[:1])
        prediction[name] = seconds(partial(predictor.predict, texts))
    print_ratios(training)
    print_ratios(prediction)


if __name__ == "__main__":
    main()
