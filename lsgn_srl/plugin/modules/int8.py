"""Which layers multiply in 8 bits, and the ranges of their inputs."""

import torch
from torch import Tensor, nn

#: Smaller layers gain nothing from int8, and include those whose outputs are the scores.
_SMALLEST = 30_000
#: The buffer with the lowest and the highest input of a linear layer.
RANGE = "input_range"
# A range grows at once, and shrinks by this share of the way at each call.
_SHRINKING = 0.02


def is_worth_int8(module: nn.Module) -> bool:
    return isinstance(module, nn.Linear | nn.Embedding) and module.weight.numel() >= _SMALLEST


@torch.no_grad()
def _track(layer: nn.Module, inputs: tuple[Tensor]) -> None:
    if layer.training and inputs[0].numel():
        known = layer.get_buffer(RANGE)
        low, high = torch.aminmax(inputs[0])
        seen = torch.stack([low.clamp(max=0), high.clamp(min=0)]).to(known.dtype)
        known.copy_(torch.where(seen.abs() > known.abs(), seen, known.lerp(seen, _SHRINKING)))


def track_input_ranges(model: nn.Module) -> None:
    """An int8 export can then round a layer's inputs by a fixed scale, and need not find one."""
    for module in model.modules():
        if isinstance(module, nn.Linear) and is_worth_int8(module):
            module.register_buffer(RANGE, torch.zeros(2))
            module.register_forward_pre_hook(_track)
