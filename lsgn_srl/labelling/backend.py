"""The boundary between labelling and whatever runs the model."""

from collections.abc import Sequence
from typing import Any, Protocol

from numpy.typing import NDArray

from lsgn_srl.structures import Frame
from lsgn_srl.structures.example import Example


class Backend(Protocol):
    """It must bear pickling, and calls from several threads."""

    #: Whether a request must give its predicates.
    needs_predicates: bool
    #: Whether frames have a ``pos``.
    gives_word_classes: bool
    #: The spaCy language that the model was trained for.
    language: str
    #: The cost of a batch that suits the device; see `batching.cost`.
    batch_tokens: int

    def label(self, examples: Sequence[Example]) -> list[tuple[Frame, ...]]:
        """The frames of one batch of sentences, none of them empty."""

    def teach(self, examples: Sequence[Example]) -> tuple[list[tuple[Frame, ...]], NDArray[Any]]:
        """The frames, and the vectors that a span graph found them from: (batch, length, dim)."""
