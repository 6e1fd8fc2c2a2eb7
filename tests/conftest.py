import json
import os
import re
import string
from dataclasses import dataclass
from pathlib import Path

import pytest
import torch
import transformers
from hypothesis import settings

from datamodules.samples import SAMPLES
from zoo.cli.main import run

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")
# The tensors here are tiny, and threads that wait for each other would only slow the tests on a busy machine.
torch.set_num_threads(1)
os.environ["OMP_NUM_THREADS"] = "1"
CORPORA = os.environ.get("ZOO_DATA") and Path(os.environ["ZOO_DATA"]).resolve()


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ZOO_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("ZOO_DATA", raising=False)
    torch.manual_seed(0)


@pytest.fixture
def corpora(monkeypatch):
    if not CORPORA:
        pytest.skip("ZOO_DATA is not set")
    monkeypatch.setenv("ZOO_DATA", str(CORPORA))
    return CORPORA


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of a random masked language model that knows the samples' words."""
    folder = tmp_path_factory.mktemp("tiny_bert")
    root = Path(__file__).parent.parent
    sources = [*SAMPLES.values(), *root.glob("configs/*/*.yaml"), *root.glob("zoo/models/p_roberta_mpot/*.py")]
    text = " ".join(path.read_text(encoding="utf-8") for path in sources).replace("\\n", " ").lower()
    words = set(re.findall("[a-z]+", text))
    letters = sorted(set(text + string.printable + "¶") - set(string.whitespace))
    pieces = [*letters, *(f"##{letter}" for letter in letters if letter.isascii()), *sorted(words)]
    vocabulary = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces])
    transformers.BertTokenizer(vocab={token: i for i, token in enumerate(vocabulary)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 3}
    torch.manual_seed(0)
    config = transformers.BertConfig(vocab_size=len(vocabulary), initializer_range=0.2, **sizes)
    transformers.BertForMaskedLM(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny(tiny_bert):
    """Flags that make any preset small and quick."""
    encoder = {"name": tiny_bert, "layer": "null", "top_layers": 2, "precision": "float32"}
    return [*(f"--model.encoder.{key}={value}" for key, value in encoder.items()), "--trainer.max_epochs=1"]


@dataclass
class Result:
    status: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)

    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def zoo(capsys):
    """The real command, in this process. It must exit with ``status``."""

    def call(*arguments, status=0):
        capsys.readouterr()
        result = Result(run([str(argument) for argument in arguments]), *capsys.readouterr())
        assert result.status == status, result.err
        return result

    return call


@pytest.fixture
def few_reviews(tmp_path):
    """Nine records in a folder: five to train on, one to validate, three to test."""
    lines = SAMPLES["argument_pairs"].read_text(encoding="utf-8").splitlines(keepends=True)
    folder = tmp_path / "few reviews"
    folder.mkdir()
    for name, part in (("train", lines[:5]), ("dev", lines[6:7]), ("test", lines[8:11])):
        (folder / f"{name}.jsonl").write_text("".join(part), encoding="utf-8")
    return folder
