"""Running a transformer on packed tokens, with no padding and no mask.

Tokens of all texts lie end to end: ids are ``[tokens]``, states ``[tokens, size]``, and ``lengths`` says where each
text ends. Neighbours of equal length attend in one call, so texts sorted by length run fastest.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zoo.errors import ZooError

BERT_FAMILY = ("bert", "roberta", "xlm-roberta", "camembert")
TOKEN_MULTIPLE = 64


def equal_runs(packed: Tensor, lengths: Sequence[int]) -> Iterator[Tensor]:
    """Views ``[texts, length, ...]``, one for each run of texts of equal length."""
    runs = [(length, len(list(run))) for length, run in groupby(lengths)]
    for part, (length, texts) in zip(packed.split([length * texts for length, texts in runs]), runs, strict=True):
        yield part.unflatten(0, (texts, length))


Attention = Callable[[list[Tensor]], Tensor]
"""From queries, keys and values ``[tokens, heads, size / heads]`` to contexts ``[tokens, size]``."""


def _attention_by_runs(lengths: Sequence[int]) -> Attention:
    def attend(projections: list[Tensor]) -> Tensor:
        # On a CPU, attention's backward pass is several times slower in bfloat16.
        dtype = torch.float32 if torch.is_grad_enabled() else projections[0].dtype
        runs = (equal_runs(projection.to(dtype), lengths) for projection in projections)
        with torch.autocast("cpu", enabled=False):
            contexts = [
                F.scaled_dot_product_attention(*(part.transpose(1, 2) for part in run)).transpose(1, 2).flatten(0, 1)
                for run in zip(*runs, strict=True)
            ]
        return torch.cat(contexts).flatten(1)

    return attend


def _padded_attention(lengths: Sequence[int], device: torch.device) -> Attention:
    """On a GPU, a call costs more than padding does."""
    real = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    slots, mask = real.flatten().nonzero()[:, 0].to(device), real[:, None, None].to(device)

    def attend(projections: list[Tensor]) -> Tensor:
        padded = (part.new_zeros(real.numel(), *part.shape[1:]).index_copy(0, slots, part) for part in projections)
        queries, keys, values = (part.unflatten(0, real.shape).transpose(1, 2) for part in padded)
        contexts = F.scaled_dot_product_attention(queries, keys, values, mask)
        return contexts.transpose(1, 2).flatten(0, 1).flatten(1).index_select(0, slots)

    return attend


class BertBackbone(nn.Module):
    """BERT and its relatives, layer by layer, so that frozen layers can be cached under tuned ones."""

    divisible = True

    def __init__(self, model: Any, depth: int, separator: int) -> None:
        super().__init__()
        self.embeddings = model.embeddings
        self.layers = model.encoder.layer[:depth]
        self.heads = model.config.num_attention_heads
        self.first_position = 0 if model.config.model_type == "bert" else model.config.pad_token_id + 1
        self.separator = separator if model.config.type_vocab_size > 1 else -1

    @property
    def words(self) -> nn.Embedding:
        return self.embeddings.word_embeddings

    def embed(self, ids: Tensor, lengths: Sequence[int], replaced: tuple[Tensor, Tensor] | None = None) -> Tensor:
        """The input of the first layer. ``replaced`` holds positions, and vectors to stand in for their words."""
        counts = torch.tensor(lengths, device=ids.device)
        starts = (counts.cumsum(0) - counts).repeat_interleave(counts)
        positions = torch.arange(len(ids), device=ids.device) - starts + self.first_position
        separators_before = (ids == self.separator).cumsum(0) - (ids == self.separator).long()
        segments = (separators_before > separators_before[starts]).long()
        vectors = self.words(ids)
        if replaced:
            vectors = vectors.index_copy(0, replaced[0].to(ids.device), replaced[1].to(vectors.dtype))
        return self.embeddings(
            inputs_embeds=vectors[None], position_ids=positions[None], token_type_ids=segments[None]
        )[0]

    def forward(
        self, inputs: Tensor, lengths: Sequence[int], start: int, stop: int, keep: Tensor | None = None
    ) -> Tensor:
        """Run layers ``start`` to ``stop`` on ids or states. With ``keep``, finish those tokens only."""
        states = inputs if inputs.is_floating_point() else self.embed(inputs, lengths)
        if start == stop:
            return states if keep is None else states[keep]
        tokens = len(states)
        # A blank text rounds the count up: CPU kernels are compiled and kept per shape, at a cost of gigabytes.
        if filler := -tokens % TOKEN_MULTIPLE:
            states, lengths = F.pad(states, (0, 0, 0, filler)), [*lengths, filler]
        attend = _attention_by_runs(lengths) if states.is_cpu else _padded_attention(lengths, states.device)
        for index in range(start, stop):
            layer = self.layers[index]
            own = layer.attention.self
            context = attend(
                [project(states).unflatten(1, (self.heads, -1)) for project in (own.query, own.key, own.value)]
            )
            if keep is not None and index == stop - 1:
                context, states = context[keep], states[keep]
            states = layer.attention.output(context, states)
            states = layer.output(layer.intermediate(states), states)
        return states[:tokens] if keep is None else states


class AnyBackbone(nn.Module):
    """Any other Hugging Face encoder, through its own ``forward``, which runs as a whole or not at all."""

    divisible = False

    def __init__(self, model: Any, depth: int) -> None:
        super().__init__()
        self.model = model.get_encoder() if model.config.is_encoder_decoder else model
        if getattr(self.model, "pooler", None) is not None:
            self.model.pooler = None  # unused weights stall distributed training
        self.depth = depth
        if depth < self.model.config.num_hidden_layers:
            self.all_layers[depth:].requires_grad_(False)

    @property
    def words(self) -> nn.Embedding:
        return self.model.get_input_embeddings()

    @property
    def layers(self) -> nn.ModuleList:
        return self.all_layers[: self.depth]

    @property
    def all_layers(self) -> nn.ModuleList:
        for module in self.model.modules():
            if isinstance(module, nn.ModuleList) and len(module) == self.model.config.num_hidden_layers:
                return module
        raise ZooError(f"{self.model.config.model_type} has no separate layers to choose from; use all of them")

    def forward(
        self, inputs: Tensor, lengths: Sequence[int], start: int, stop: int, keep: Tensor | None = None
    ) -> Tensor:
        outputs = (self.model(input_ids=ids, output_hidden_states=True) for ids in equal_runs(inputs, lengths))
        states = torch.cat([output.hidden_states[self.depth].flatten(0, 1) for output in outputs])
        return states if keep is None else states[keep]
