"""A masked language model's head, for chosen words only."""

from typing import Any

from torch import Tensor, nn

from zoo.errors import ZooError


class WordHead(nn.Module):
    """``logit(word) = E[word] · transform(state) + b[word]``. It is frozen, and parted from the input embeddings."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        head, decoder = getattr(model, "cls", None) or getattr(model, "lm_head", None), model.get_output_embeddings()
        if head is None or head is decoder:
            raise ZooError(
                f"prompts need the language-model head of a BERT or a RoBERTa, not of {model.config.model_type}"
            )
        head.set_submodule(next(name for name, module in head.named_modules() if module is decoder), nn.Identity())
        self.transform = head
        self.weight = nn.Parameter(decoder.weight.detach().clone())
        self.bias = decoder.bias
        self.requires_grad_(False)

    def forward(self, states: Tensor, words: Tensor, normalise: bool = False) -> Tensor:
        """States ``[..., size]`` and ids ``[words]`` to logits ``[..., words]``, or to log-probabilities."""
        states = self.transform(states)
        if normalise:
            return nn.functional.linear(states, self.weight, self.bias).log_softmax(-1)[..., words]
        return nn.functional.linear(states, self.weight[words], self.bias[words])
