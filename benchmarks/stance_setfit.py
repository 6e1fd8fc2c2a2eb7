"""SetFit on the 128 shots of NLPCC-2016 that `zoo fit --data.shots 128` draws. Needs `pip install setfit`.

python benchmarks/stance_setfit.py [--seed 0] [--iterations 5]
"""

import argparse
import tempfile

from datasets import Dataset
from setfit import SetFitModel, Trainer, TrainingArguments
from timing import print_machine, seconds

from datamodules.sources import DataSettings, Splits
from zoo.metrics.stance import StanceScorer
from zoo.tasks import STANCE

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--iterations", type=int, default=5, help="each gives two contrastive pairs per shot")
    arguments = parser.parse_args()
    splits = Splits(STANCE, DataSettings("nlpcc2016", shots=128), arguments.seed)
    train, test = ([f"{record.target}：{record.text}" for record in split] for split in (splits.train, splits.test))

    print_machine()
    model, labels = SetFitModel.from_pretrained(ENCODER), []
    shots = Dataset.from_dict({"text": train, "label": [record.label for record in splits.train]})
    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(
            folder, num_iterations=arguments.iterations, seed=arguments.seed, save_strategy="no", report_to="none"
        )
        training = seconds(Trainer(model, settings, shots).train)
    prediction = seconds(lambda: labels.extend(model.predict(test)))
    answers = [record.answered({"label": str(label)}) for record, label in zip(splits.test, labels, strict=True)]
    scores = StanceScorer().score(splits.test, answers)
    print(f"training {training:.0f} s, prediction of {len(test)} texts {prediction:.1f} s")
    print(f"accuracy {100 * scores['accuracy']:.2f}, f_avg {100 * scores['f_avg']:.2f}")


if __name__ == "__main__":
    main()
