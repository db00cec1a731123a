"""Low-rank adapters (Hu et al. 2022): a frozen matrix W is trained as W + up · down."""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear


class AdaptedLinear(nn.Module):
    """``weight`` and ``bias`` keep their names, so the pretrained ones load as they are."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = frozen.weight.requires_grad_(False), frozen.bias
        bound = frozen.in_features**-0.5
        self.adapter_down = nn.Parameter(
            torch.empty(rank, frozen.in_features).uniform_(-bound, bound)
        )
        self.adapter_up = nn.Parameter(torch.zeros(frozen.out_features, rank))
        self._rounded: Tensor | None = None

    def train(self, mode: bool = True) -> "AdaptedLinear":
        self._rounded = None
        return super().train(mode)

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        weight: Tensor = self.weight
        if self.training and not rows.is_cuda and torch.is_autocast_cpu_enabled():
            if self._rounded is None:  # Autocast would round a frozen matrix anew at every step.
                self._rounded = weight.bfloat16()
            rows, weight = rows.bfloat16(), self._rounded
        narrow = linear(rows, self.adapter_down)
        rows = torch.addmm(linear(rows, weight, self.bias), narrow, self.adapter_up.T)
        return rows.view(*inputs.shape[:-1], -1)

    def merged(self) -> nn.Linear:
        """One plain layer that gives the same."""
        output_dim, input_dim = self.weight.shape
        layer = nn.Linear(input_dim, output_dim, device="meta")
        layer.weight = nn.Parameter(self.weight + self.adapter_up @ self.adapter_down)
        layer.bias = self.bias
        return layer


def add_adapters(module: nn.Module, rank: int) -> None:
    """Adapt each linear layer that would have been trained whole."""
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and child.weight.requires_grad:
                setattr(parent, name, AdaptedLinear(child, rank))


@torch.no_grad()
def merge_adapters(module: nn.Module) -> None:
    """For labelling only: the model can no longer be saved under its config."""
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if isinstance(child, AdaptedLinear):
                setattr(parent, name, child.merged())
