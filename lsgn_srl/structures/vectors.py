"""A teacher's vector for each word, as a layer of a sentence.

A cell is the vector's direction in signed bytes, written in base 64.
"""

from base64 import b64decode, b64encode
from collections.abc import Sequence
from typing import Any

import numpy
from numpy.typing import NDArray

LAYER = "vectors"


def to_cells(vectors: NDArray[Any]) -> tuple[str, ...]:
    """``vectors`` is (words, dim)."""
    largest = numpy.abs(vectors).max(axis=1, keepdims=True).clip(min=1e-12)
    rows = numpy.rint(vectors * (127 / largest)).astype(numpy.int8)
    return tuple(b64encode(row.tobytes()).decode() for row in rows)


def bytes_of(cells: Sequence[str]) -> NDArray[numpy.int8]:
    """Shape: (words, dim)"""
    return numpy.stack([numpy.frombuffer(b64decode(cell), numpy.int8) for cell in cells])
