"""Running a transformer on packed tokens.

Tokens of all texts lie end to end: ids are ``[tokens]``, states ``[tokens, size]``, and ``lengths`` says where each
text ends.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from zoo.encoders.fused import FusedLayer, can_fuse
from zoo.encoders.packed import PackedAttention
from zoo.encoders.tuning import adapter_scale
from zoo.errors import ZooError

BERT_FAMILY = ("bert", "roberta", "xlm-roberta", "camembert")
TOKEN_MULTIPLE = 64


class Layer:
    """A ``transformers`` layer in two halves, around an attention of ours."""

    def __init__(self, layer: Any) -> None:
        self.layer = layer

    def project(self, states: Tensor) -> Tensor:
        """Queries, keys and values side by side: ``[tokens, 3 * size]``."""
        own = self.layer.attention.self
        return torch.cat([own.query(states), own.key(states), own.value(states)], dim=1)

    def finish(self, context: Tensor, states: Tensor) -> Tensor:
        states = self.layer.attention.output(context, states)
        return self.layer.output(self.layer.intermediate(states), states)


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
        self.has_gelu = model.config.hidden_act == "gelu"
        self._fused: dict[tuple[int, torch.dtype, float], FusedLayer] = {}
        self.register_load_state_dict_post_hook(BertBackbone._forget_fused)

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
        self, inputs: Tensor, lengths: Sequence[int], layers: range, dtype: torch.dtype, keep: Tensor | None = None
    ) -> Tensor:
        """Run these layers on ids or states. With ``keep``, finish those tokens only."""
        states = inputs if inputs.is_floating_point() else self.embed(inputs, lengths)
        if not layers:
            return states if keep is None else states[keep]
        tokens = len(states)
        # A blank text rounds the count up: CPU kernels are compiled and kept per shape, at a cost of gigabytes.
        if filler := -tokens % TOKEN_MULTIPLE:
            states, lengths = F.pad(states, (0, 0, 0, filler)), [*lengths, filler]
        attend = PackedAttention(lengths, self.heads, states.device)
        for index in layers:
            layer = self._layer(index, dtype if states.is_cpu else None)
            states = states.to(dtype if isinstance(layer, FusedLayer) else torch.float32)
            context = attend(layer.project(states))
            if keep is not None and index == layers[-1]:
                context, states = context[keep], states[keep]
            states = layer.finish(context, states)
        return states[:tokens] if keep is None else states

    def train(self, mode: bool = True) -> Self:
        self._forget_fused()
        return super().train(mode)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_fused": {}}  # their weights cannot be copied

    def _layer(self, index: int, cpu_dtype: torch.dtype | None) -> Layer | FusedLayer:
        layer = self.layers[index]
        if torch.is_grad_enabled() or layer.training or not (cpu_dtype and self.has_gelu and can_fuse(cpu_dtype)):
            self._forget_fused()
            return Layer(layer)
        if (key := (index, cpu_dtype, adapter_scale(layer))) not in self._fused:
            self._fused[key] = FusedLayer(layer, cpu_dtype)
        return self._fused[key]

    def _forget_fused(self, *_: Any) -> None:
        """Fused layers are snapshots, so they go whenever weights may change."""
        self._fused.clear()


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
        self, inputs: Tensor, lengths: Sequence[int], layers: range, dtype: torch.dtype, keep: Tensor | None = None
    ) -> Tensor:
        if not any(weight.requires_grad for weight in self.parameters()):  # autocast would convert them for every run
            nn.ModuleList(module for module in self.modules() if isinstance(module, nn.Linear)).to(dtype)
        runs = (torch.stack(list(run)) for _, run in groupby(inputs.split(list(lengths)), key=len))
        outputs = (self.model(input_ids=ids, output_hidden_states=True) for ids in runs)
        states = torch.cat([output.hidden_states[self.depth].flatten(0, 1) for output in outputs])
        return states if keep is None else states[keep]
