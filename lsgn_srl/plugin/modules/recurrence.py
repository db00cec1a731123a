"""The time loop of both highway LSTMs, with its backward pass written out.

Autograd would record a dozen operations a step and add up a weight gradient at each. Here the
inputs arrive already projected, a step is one matrix product and a few in-place operations, and the
backward pass finds every local derivative at once, ahead of its loop. With gates z, memory c and
output h:

    dc[t] = dh[t] * (dh/dc)[t] + dc[t+1] * forget[t+1]
    dz[t] = dc[t] * (dc/dz)[t]   for the gates that feed the memory
    dz[t] = dh[t] * (dh/dz)[t]   for the others

and the weight gradient is one product of all earlier outputs with all dz.
"""

from itertools import accumulate
from typing import Any, Protocol

import torch
from torch import Tensor

from lsgn_srl.plugin.modules.packing import Packing


class Cell(Protocol):
    """Gate arithmetic. Gates have the shape (directions, rows, gate, hidden)."""

    #: How many of the leading gates feed the memory.
    memory_gates: int

    def step(self, gates: Tensor, previous: Tensor, memory: Tensor, output: Tensor) -> None:
        """Activate ``gates`` in place, and fill ``memory`` and ``output``."""

    def slopes(
        self, gates: Tensor, previous: Tensor, memory: Tensor, out: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Fill ``out`` with dc/dz and dh/dz. Return dh/dc and the forget gate."""


def sigmoid_slope(scale: Tensor, activated: Tensor, out: Tensor) -> None:
    torch.ops.aten.sigmoid_backward.grad_input(scale, activated, grad_input=out)


def tanh_slope(scale: Tensor, activated: Tensor, out: Tensor) -> Tensor:
    return torch.ops.aten.tanh_backward.grad_input(scale, activated, grad_input=out)


def _steps(packing: Packing) -> list[tuple[slice, slice, slice]]:
    """For each step: its rows, the same among the states, and the states before them."""
    shift, starts = packing.batch_size, [0, *accumulate(packing.sizes)]
    earlier = [0, *(shift + start for start in starts)]
    return [
        (slice(start, start + n), slice(shift + start, shift + start + n), slice(last, last + n))
        for start, last, n in zip(starts, earlier, packing.sizes, strict=False)
    ]


class _Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        projected: Tensor,
        bias: Tensor | None,
        weight: Tensor,
        initial: Tensor,
        keep: Tensor | None,
        cell: Cell,
        packing: Packing,
    ) -> Tensor:
        directions, rows, _ = projected.shape
        hidden, shift = weight.size(1), packing.batch_size
        flat = projected.clone() if bias is None else projected + bias
        gates, recurrent = flat.unflatten(2, (-1, hidden)), flat[:, :, : weight.size(2)]
        # Shape of each: (directions, batch + rows, hidden), the initial states first.
        output, memory = flat.new_empty(2, directions, shift + rows, hidden)
        output[:, :shift], memory[:, :shift] = initial[:, :, None]
        for now, state, before in _steps(packing):
            last = output[:, before]
            if keep is not None:
                last = last * keep[:, : last.size(1)]
            recurrent[:, now].baddbmm_(last, weight)
            cell.step(gates[:, now], memory[:, before], memory[:, state], output[:, state])
        ctx.save_for_backward(gates, weight, output, memory, keep)
        ctx.cell, ctx.packing = cell, packing
        return output[:, shift:].clone()

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        gates, weight, output, memory, keep = ctx.saved_tensors
        cell, packing = ctx.cell, ctx.packing
        shift = packing.batch_size
        d_gates = torch.empty_like(gates)
        through_output, forget = cell.slopes(
            gates, memory.index_select(1, packing.previous), memory[:, shift:], d_gates
        )
        to_memory, to_output = d_gates.tensor_split([cell.memory_gates], dim=2)
        d_recurrent = d_gates.flatten(2)[:, :, : weight.size(2)]
        d_output, d_memory = torch.zeros_like(output), torch.zeros_like(memory)
        d_output[:, shift:] = gradient
        transposed = weight.transpose(1, 2).contiguous()
        with torch.autocast(_autocast_device(gates), enabled=False):
            for now, state, before in reversed(_steps(packing)):
                d_h = d_output[:, state]
                d_c = d_memory[:, state].addcmul_(d_h, through_output[:, now])
                to_memory[:, now].mul_(d_c[:, :, None])
                to_output[:, now].mul_(d_h[:, :, None])
                d_memory[:, before].addcmul_(d_c, forget[:, now])
                if keep is None:
                    d_output[:, before].baddbmm_(d_recurrent[:, now], transposed)
                else:
                    d_last = d_recurrent[:, now].bmm(transposed)
                    d_output[:, before].addcmul_(d_last, keep[:, : d_last.size(1)])
            last = output.index_select(1, packing.previous)
            if keep is not None:
                last *= keep.index_select(1, packing.rank)
            d_weight = last.transpose(1, 2).bmm(d_recurrent)
        d_initial = torch.stack([d_output[:, :shift].sum(1), d_memory[:, :shift].sum(1)])
        d_bias = d_gates.sum((0, 1)).flatten() if ctx.needs_input_grad[1] else None
        return d_gates.flatten(2), d_bias, d_weight, d_initial, None, None, None


def _autocast_device(tensor: Tensor) -> str:
    return "cuda" if tensor.is_cuda else "cpu"


def recur(
    cell: Cell,
    packing: Packing,
    projected: Tensor,
    *,
    weight: Tensor,
    initial: Tensor,
    keep: Tensor | None,
    bias: Tensor | None = None,
) -> Tensor:
    """Run left to right, in the weights' precision even under autocast.

    Shapes:
        projected: (directions, rows, gates * hidden)
        weight: (directions, hidden, gates * hidden); trailing gates may have no weights
        initial: (2, directions, hidden), the output and then the memory
        keep: (directions, batch, hidden), a dropout mask on the previous output, by rank
        bias: (gates * hidden,), if ``projected`` does not include it
        result: (directions, rows, hidden)
    """
    with torch.autocast(_autocast_device(projected), enabled=False):
        return _Recurrence.apply(
            projected.to(weight.dtype), bias, weight, initial, keep, cell, packing
        )


def sequence_mask(
    module: torch.nn.Module, rate: float, weight: Tensor, batch: int
) -> Tensor | None:
    """One inverted dropout mask for each sequence and direction, if the module is training."""
    if not (module.training and rate):
        return None
    return torch.nn.functional.dropout(weight.new_ones(weight.size(0), batch, weight.size(1)), rate)
