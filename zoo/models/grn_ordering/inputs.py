"""A text's graph as tensors, and several as one."""

from collections.abc import Sequence
from itertools import permutations
from typing import NamedTuple

import torch
from torch import Tensor

from zoo.encoders import Encoder
from zoo.layers.pooling import starts_of
from zoo.models.grn_ordering.graph import TextGraph


class GraphInputs(NamedTuple):
    links: Tensor
    """``[edges, 2]``: two sentences."""
    mentions: Tensor
    """``[edges, 3]``: sentence, node and label."""
    is_entity: Tensor
    """``[nodes]``; the others are arguments."""
    pieces: Tensor
    """The encoder's ids of all entities, end to end."""
    word_lengths: Tensor
    sizes: Tensor
    """``[texts, 2]``: the number of sentences, and of nodes."""


def graph_inputs(encoder: Encoder, graph: TextGraph, sentences: int, link_all: bool) -> GraphInputs:
    def numbers(values: Sequence) -> Tensor:
        return torch.tensor(values, dtype=torch.long)

    words = [pieces.ids for pieces in encoder.split(list(graph.entities))]
    nodes = len(words) + len(graph.claims)
    return GraphInputs(
        links=numbers(list(permutations(range(sentences), 2)) if link_all else graph.links).view(-1, 2),
        mentions=numbers(graph.mentions).view(-1, 3),
        is_entity=torch.arange(nodes) < len(words),
        pieces=numbers([piece for word in words for piece in word]),
        word_lengths=numbers([len(word) for word in words]),
        sizes=numbers([(sentences, nodes)]),
    )


def join_graphs(graphs: Sequence[GraphInputs], device: torch.device) -> GraphInputs:
    """Sentences and nodes are numbered through the whole batch."""
    firsts = starts_of(torch.cat([graph.sizes for graph in graphs])).tolist()
    shifted = (
        graph._replace(links=graph.links + sentence, mentions=graph.mentions + torch.tensor([sentence, node, 0]))
        for graph, (sentence, node) in zip(graphs, firsts, strict=True)
    )
    return GraphInputs(*(torch.cat(column).to(device) for column in zip(*shifted, strict=True)))
