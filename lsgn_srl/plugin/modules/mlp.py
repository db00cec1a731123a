"""Layers that start as those of He et al. 2018 do."""

from torch import nn


def glorot_linear(
    inputs: int, outputs: int, *, fan_in: int | None = None, bias: bool = True
) -> nn.Linear:
    """Glorot's initialisation; ``fan_in`` is that of the whole matrix that this is a part of."""
    linear = nn.Linear(inputs, outputs, bias=bias)
    bound = (6 / ((fan_in or inputs) + outputs)) ** 0.5
    nn.init.uniform_(linear.weight, -bound, bound)
    return linear


def rest_of_mlp(hidden: int, depth: int, outputs: int, dropout: float) -> nn.Sequential:
    """All that follows an MLP's first linear layer."""
    layers: list[nn.Module] = []
    for size in [hidden] * (depth - 1) + [outputs]:
        layers += [nn.ReLU(inplace=True), nn.Dropout(dropout), glorot_linear(hidden, size)]
    return nn.Sequential(*layers)
