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
        # By rank: each sentence's length, and its place in the batch. Shape: (batch,)
        lengths, places = mask.sum(1).cpu().sort(descending=True, stable=True)
        is_running = torch.arange(self.length)[:, None] < lengths  # (length, batch)
        sizes = is_running.sum(1)  # (length,)
        self.sizes: list[int] = [size for size in sizes.tolist() if size]
        first_rows = sizes.cumsum(0) - sizes  # Where each step's rows begin.

        # From here on, each tensor has the shape (rows,).
        step, rank = is_running.nonzero(as_tuple=True)
        # The row's place in the flattened, padded batch.
        source = places[rank] * self.length + step
        # The row that is as far from the sentence's other end.
        mirrored_step = lengths[rank] - 1 - step
        mirror = first_rows[mirrored_step] + rank
        # The row one step earlier, in a table that has the initial states ahead of all rows.
        previous = torch.where(step > 0, self.batch_size + first_rows[step - 1] + rank, rank)

        on_device = torch.stack([source, rank, mirror, previous]).to(device)  # In one transfer.
        self.source, self.rank, self.mirror, self.previous = on_device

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
