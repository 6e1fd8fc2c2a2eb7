"""Graph layers on torch-geometric."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import MessagePassing


class RelationalGraphConv(MessagePassing):
    """``g_i = W_0 x_i + b + Σ_r Σ_{j ∈ N_r(i)} w_ij W_r x_j``, by default with ``w_ij = 1 / |N_r(i)|``.

    This is R-GCN (Schlichtkrull et al., 2018). All relations share one matrix product and one pass over the
    edges, where torch-geometric's ``RGCNConv`` loops over them.
    """

    def __init__(self, input_size: int, output_size: int, relations: int) -> None:
        super().__init__(aggr="sum")
        self.relations = relations
        self.own = nn.Linear(input_size, output_size)
        self.neighbours = nn.Linear(input_size, relations * output_size, bias=False)

    def forward(self, nodes: Tensor, edges: Tensor, edge_types: Tensor, weights: Tensor | None = None) -> Tensor:
        """``[nodes, input_size]`` to ``[nodes, output_size]``.

        Args:
            nodes: ``[nodes, input_size]``.
            edges: ``[2, edges]``: senders, then receivers.
            edge_types: ``[edges]``, each below ``relations``.
            weights: ``[edges]``, in place of the mean per relation.
        """
        senders, receivers = edges
        if weights is None:
            inboxes = receivers * self.relations + edge_types
            weights = 1 / torch.bincount(inboxes)[inboxes]
        # Every node sends as `relations` virtual nodes, one for each W_r.
        sent = self.neighbours(nodes).view(len(nodes) * self.relations, -1)
        typed_edges = torch.stack([senders * self.relations + edge_types, receivers])
        return self.own(nodes) + self.propagate(typed_edges, x=sent, weights=weights, size=(len(sent), len(nodes)))

    def message(self, x_j: Tensor, weights: Tensor) -> Tensor:
        return weights[:, None] * x_j
