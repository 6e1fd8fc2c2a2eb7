"""P-tuning (Liu et al., 2021)."""

import torch
from torch import Tensor, nn

from zoo.layers.bilstm import BiLSTM


class SoftPrompt(nn.Module):
    """``h = e + MLP(BiLSTM(e))``: learned vectors in place of the template's words, starting from their embeddings."""

    def __init__(self, embeddings: Tensor, hidden: int = 128) -> None:
        super().__init__()
        size = embeddings.size(1)
        self.embeddings = nn.Parameter(embeddings.detach().float().clone())
        self.context = BiLSTM(size, hidden)
        self.hidden, self.output = nn.Linear(hidden, hidden), nn.Linear(hidden, size)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)

    def forward(self) -> Tensor:
        """``[words, size]``."""
        context = self.context(self.embeddings, torch.tensor([len(self.embeddings)], device=self.embeddings.device))
        return self.embeddings + self.output(self.hidden(context).relu())
