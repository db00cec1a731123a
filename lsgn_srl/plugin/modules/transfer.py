"""Between arrays and a device. The host waits for a GPU once a copy, so results return in one."""

from collections.abc import Mapping

import torch
from torch import Tensor

from lsgn_srl.decoding.span_graph.inputs import Arrays


def on_device(arrays: Arrays, device: torch.device) -> dict[str, Tensor]:
    return {name: torch.from_numpy(a).to(device, non_blocking=True) for name, a in arrays.items()}


def in_one_copy(tensors: Mapping[str, Tensor]) -> Arrays:
    """Whole numbers are indices, which float32 holds exactly."""
    joined = torch.cat([tensor.detach().flatten().float() for tensor in tensors.values()]).cpu()
    parts = joined.split([tensor.numel() for tensor in tensors.values()])
    return {
        name: (part if tensor.is_floating_point() else part.long()).view(tensor.shape).numpy()
        for (name, tensor), part in zip(tensors.items(), parts, strict=True)
    }


def on_host(tensors: Mapping[str, Tensor]) -> Arrays:
    if any(tensor.is_cuda for tensor in tensors.values()):
        return in_one_copy(tensors)
    return {name: tensor.detach().numpy() for name, tensor in tensors.items()}
