"""Running out of memory, as one line for the user."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures.example import Example

# How torch and ONNX Runtime say it. The type of the error does not tell.
_SIGNS = ("out of memory", "can't allocate memory", "Failed to allocate memory", "bad_alloc")


class OutOfMemory(SrlError):
    """Smaller batches may still fit."""


@contextmanager
def room_for(examples: Sequence[Example]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not isinstance(error, MemoryError) and not any(s in str(error) for s in _SIGNS):
            raise
        size = f"{len(examples)} sentence(s) of up to {max(map(len, examples))} tokens"
        raise OutOfMemory(f"out of memory on {size}; lower --batch-tokens") from None
