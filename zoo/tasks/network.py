"""What a model implements. It is a plain module, so prediction never needs Lightning."""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, TypeVar

import torch
from torch import Tensor, nn

from zoo.encoders import Encoder
from zoo.metrics.scorer import R, Scorer
from zoo.tasks import Task

Example = TypeVar("Example")
Output = TypeVar("Output")
Answer = dict[str, Any]


class Network(nn.Module, ABC, Generic[R, Example, Output]):
    """Records become examples once; a batch is a list of examples.

    The constructor's arguments are the ``--model.*`` flags. They must be JSON values or dataclasses of such,
    and one of them is ``encoder: EncoderSettings``.
    """

    task: ClassVar[Task]
    encoder: Encoder

    @classmethod
    def settle(cls, settings: dict[str, Any], records: Sequence[R]) -> dict[str, Any]:
        """Fill in the constructor arguments that follow from the training records, such as labels."""
        return settings

    def adapt(self, records: Sequence[R]) -> None:
        """Learn from the training records what needs no gradient, such as word frequencies, into buffers."""

    def augment(self, records: Sequence[R], chance: random.Random) -> list[R]:
        """Further records to train on, made from the training records."""
        return []

    @abstractmethod
    def features(self, records: Sequence[R]) -> list[Example]:
        """All that can be computed once per record, frozen encoder layers included. Never reads an answer."""

    @abstractmethod
    def forward(self, examples: Sequence[Example]) -> Output: ...

    @abstractmethod
    def loss(self, output: Output, records: Sequence[R]) -> Tensor:
        """The mean loss per record."""

    @abstractmethod
    def decode(self, output: Output, examples: Sequence[Example]) -> list[Answer]:
        """The answer fields of each record."""

    @property
    def device(self) -> torch.device:
        return self.encoder.device

    @property
    def is_trainable(self) -> bool:
        return any(weight.requires_grad for weight in self.parameters())

    def check(self, records: Sequence[R]) -> None:
        """Refuse a whole input that the network would answer wrongly, such as one in another language."""

    def scorer(self, gold: Sequence[R]) -> Scorer:
        return self.task.scorer(gold)

    def answer(self, records: Sequence[R], examples: Sequence[Example]) -> list[R]:
        """The one path from examples to answered records, for validation, testing and prediction."""
        answers = self.decode(self(examples), examples)
        return [record.answered(answer) for record, answer in zip(records, answers, strict=True)]
