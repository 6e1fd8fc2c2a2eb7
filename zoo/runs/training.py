"""Training a network into a run folder, and scoring one."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from lightning import Callback, LightningDataModule, Trainer

from zoo.console import note
from zoo.errors import ZooError
from zoo.presets import Config
from zoo.records import Record
from zoo.runs.callbacks import BestEpoch, EpochSeed, LastCheckpoint, MovingAverage
from zoo.runs.folder import CHECKPOINT
from zoo.runs.progress import ProgressNotes
from zoo.runs.report import Report
from zoo.runs.trainer import build_trainer
from zoo.runs.weights import Description
from zoo.tasks.module import TaskModule
from zoo.views.plots import plot_training


class Training:
    """Fits a module, from the folder's checkpoint if there is one, and leaves it with its best epoch's weights."""

    def __init__(self, module: TaskModule, config: Config, folder: Path) -> None:
        self.module, self.folder = module, folder
        settings, monitor = config["trainer"], config["monitor"] or module.network.task.headlines[0]
        if 0 in (settings[key] for key in ("max_epochs", "max_steps", "limit_train_batches", "limit_val_batches")):
            raise ZooError("a run needs at least one step of training and one of validation")
        if config["data"]["shots"]:
            # Labels that chose an epoch would count against the budget, so only the last epoch is validated.
            monitor, settings = None, settings | {"check_val_every_n_epoch": max(settings["max_epochs"] or 1, 1)}
        self.best = BestEpoch(monitor, config["patience"])
        callbacks: list[Callback] = [EpochSeed(config["seed"]), self.best, ProgressNotes(self.best)]
        if module.optimizer_settings.average:
            callbacks.append(MovingAverage(module.optimizer_settings.average))
        self.trainer = build_trainer(settings, [*callbacks, LastCheckpoint(folder / CHECKPOINT)], folder)

    def run(self, data: LightningDataModule, resume: bool) -> None:
        if not self.module.network.is_trainable:
            return
        checkpoint = self.folder / CHECKPOINT
        start = checkpoint if resume and checkpoint.is_file() else None
        self.trainer.fit(self.module, datamodule=data, ckpt_path=start, weights_only=True)
        if self.best.weights:
            self.module.network.load_state_dict(self.best.weights)
            note(f"Keeping epoch {self.best.history[self.best.best]['epoch']}.")
            if self.trainer.is_global_zero:
                self._save_history()

    def _save_history(self) -> None:
        history = self.best.history
        with (self.folder / "history.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, list(history[0]))
            writer.writeheader()
            writer.writerows(history)
        plot_training(history, self.module.network.task.shown(history[0]), self.best.best, self.folder / "curve.png")


def evaluate(
    trainer: Trainer,
    module: TaskModule,
    data: LightningDataModule,
    split: Literal["validation", "test"],
    gold: Sequence[Record],
    description: Description,
) -> Report:
    """Score the datamodule's split, whose records are ``gold``. Every process must call this."""
    (trainer.test if split == "test" else trainer.validate)(module, datamodule=data, verbose=False)
    answers = module.answers()
    names = description.model, description.preset, description.data
    return Report(*names, module.scores, module.metric.scorer, gold[: len(answers)], answers)
