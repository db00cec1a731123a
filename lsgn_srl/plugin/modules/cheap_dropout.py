"""Dropout from one random byte a value. On a CPU, torch's own takes a tenth of a training step."""

import torch
from torch import Tensor, nn


class CheapDropout(nn.Dropout):
    """The rate is rounded to a multiple of 1/256."""

    def forward(self, input: Tensor) -> Tensor:
        dropped = round(self.p * 256)
        if not self.training or input.is_cuda or not 0 < dropped < 256:
            return super().forward(input)
        random_words = torch.empty(input.numel() // 8 + 1, dtype=torch.int64).random_(
            -(2**63), None
        )
        random_bytes = random_words.view(torch.uint8)[: input.numel()].view(input.shape)
        return input * (random_bytes >= dropped).to(input.dtype).mul_(256 / (256 - dropped))


def use_cheap_dropout(module: nn.Module) -> None:
    for parent in list(module.modules()):
        for name, child in parent.named_children():
            if type(child) is nn.Dropout:
                setattr(parent, name, CheapDropout(child.p))
