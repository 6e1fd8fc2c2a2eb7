"""Self-attention within each of many texts whose tokens lie end to end."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

# On a CPU, texts attend together if their lengths round up to the same multiple of this,
WIDTH_MULTIPLE = 8
# as long as the scores of one head fit the processor's cache.
GROUP_CELLS = 512 * 512


class PackedAttention:
    """Plans once, for all layers, one gather into padded groups of texts and one gather back."""

    def __init__(self, lengths: Sequence[int], heads: int, device: torch.device) -> None:
        counts, head = torch.tensor(lengths), torch.arange(heads)[:, None]
        starts, self.heads = counts.cumsum(0) - counts, heads
        self.groups: list[tuple[tuple[int, ...], Tensor | None]] = []
        sources, targets = [], []
        for texts, width in _groups(lengths, device.type == "cpu"):
            real = torch.arange(width) < counts[texts, None, None]
            tokens = starts[texts, None, None] + torch.arange(width) * real
            self.groups.append(((3, len(texts), heads, width), None if real.all() else real[:, None].to(device)))
            sources += [((3 * tokens + part) * heads + head).flatten() for part in range(3)]
            targets.append((tokens * heads + head).where(real, -1).flatten())
        self.sizes = [3 * len(target) for target in targets]
        self.sources = torch.cat(sources).to(device)
        self.targets = torch.cat(targets).argsort()[-sum(lengths) * heads :].to(device)

    def __call__(self, projections: Tensor) -> Tensor:
        """Queries, keys and values side by side, ``[tokens, 3 * size]``, to contexts ``[tokens, size]``."""
        rows = projections.view(len(projections) * 3 * self.heads, -1).index_select(0, self.sources)
        contexts = [
            _attend(part.view(*shape, -1), real).flatten(0, 2)
            for part, (shape, real) in zip(rows.split(self.sizes), self.groups, strict=True)
        ]
        return torch.cat(contexts).index_select(0, self.targets).view(len(projections), -1)


def _groups(lengths: Sequence[int], on_cpu: bool) -> Iterator[tuple[list[int], int]]:
    """The texts of each group, and the length that they are padded to."""
    by_width: dict[int, list[int]] = {}
    for text, length in enumerate(lengths):
        # On a GPU, a call costs more than padding does.
        width = length + -length % WIDTH_MULTIPLE if on_cpu else max(2 ** (length - 1).bit_length(), 64)
        by_width.setdefault(width, []).append(text)
    for width, texts in by_width.items():
        size = max(GROUP_CELLS // width**2, 1) if on_cpu else len(texts)
        yield from ((texts[start : start + size], width) for start in range(0, len(texts), size))


def _attend(projections: Tensor, real: Tensor | None) -> Tensor:
    """``[3, texts, heads, length, size / heads]`` to contexts; ``real`` is ``[texts, 1, 1, length]``."""
    queries, keys, values = projections
    if queries.dtype == torch.float32 or not queries.is_cpu:
        return F.scaled_dot_product_attention(queries, keys, values, real)
    # In bfloat16, the CPU's fused kernel takes two to four times as long as the formula.
    scores = (queries * queries.size(3) ** -0.5) @ keys.mT
    if real is not None:
        scores += real.to(scores.dtype).log()
    return scores.softmax(3) @ values
