"""A padded batch as one row a real token, ordered by time step."""

import torch
from torch import Tensor


class Packing:
    """The row order that lets a recurrence skip padding.

    Sentences are ranked from longest to shortest, so those still running at a step are the first
    ``sizes[step]``. The lengths come to the host once, here, and never inside a recurrence.
    """

    def __init__(self, mask: Tensor, device: torch.device) -> None:
        self.batch_size, self.length = mask.shape
        lengths, order = mask.sum(1).cpu().sort(descending=True, stable=True)
        running = torch.arange(self.length)[:, None] < lengths
        step, rank = running.nonzero(as_tuple=True)
        sizes = running.sum(1)
        starts = sizes.cumsum(0) - sizes
        self.sizes: list[int] = [size for size in sizes.tolist() if size]
        indices = [
            order[rank] * self.length + step,
            rank,
            starts[lengths[rank] - 1 - step] + rank,
            torch.where(step > 0, self.batch_size + starts[step - 1] + rank, rank),
        ]
        # For each row: its place in the padded batch; its sentence's rank; the row as far from
        # the sentence's other end; the row before it, with the initial states counted first.
        self.source, self.rank, self.mirror, self.previous = torch.stack(indices).to(device)

    @classmethod
    def of(cls, inputs: Tensor, mask: Tensor | None) -> "Packing":
        return cls(torch.ones(inputs.shape[:2]).bool() if mask is None else mask, inputs.device)

    def pack(self, padded: Tensor) -> Tensor:
        """(batch, length, dim) to (rows, dim)."""
        return padded.flatten(0, 1).index_select(0, self.source)

    def unpack(self, rows: Tensor) -> Tensor:
        """(rows, dim) to (batch, length, dim), with zeros for padding."""
        padded = rows.new_zeros(self.batch_size * self.length, rows.size(1))
        return padded.index_copy(0, self.source, rows).view(self.batch_size, -1, rows.size(1))

    def reverse(self, rows: Tensor) -> Tensor:
        """Each sentence backwards."""
        return rows.index_select(0, self.mirror)
