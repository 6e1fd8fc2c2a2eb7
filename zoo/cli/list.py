"""``zoo list``."""

from argparse import Namespace

from datamodules.catalogue import CORPORA
from zoo.presets import model_names, preset_names, read_preset
from zoo.views.tables import Table


def run(arguments: Namespace) -> None:
    models = []
    for model in model_names():
        about = read_preset(model, "default")["about"]
        models.append([model, about["task"], ", ".join(preset_names(model)), about["summary"]])
    Table(["--model", "task", "--preset", "finds"], models, text_columns=4).show()
    corpora = [[name, ", ".join(corpus.tasks), corpus.summary] for name, corpus in CORPORA.items()]
    Table(["--data", "task", "holds"], corpora, text_columns=3).show()
