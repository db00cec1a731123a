"""The boundary between labelling and whatever runs the model."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from typing import Protocol, runtime_checkable

from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading


class Backend(Protocol):
    """It must bear pickling, and calls from several threads."""

    #: As ``--backend`` calls it.
    name: str
    #: How many GPUs it could choose among.
    gpus: int
    #: Whether a request must give its predicates.
    needs_predicates: bool
    #: Whether frames have a ``pos``.
    gives_word_classes: bool
    #: Whether they have a ``claim``.
    gives_claims: bool
    #: The spaCy language that the model was trained for.
    language: str
    #: The cost of a batch that suits the device; see `batching.cost`.
    batch_tokens: int
    #: Above 0, a sentence of more words is given to it in `stretches`.
    longest_stretch: int
    #: The scorer of pronouns that was trained on its vectors, as ONNX, if it has one.
    pronoun_scorer: bytes | None

    def length(self, example: Example) -> int:
        """What a batch pads: word pieces, or else words."""

    def label(self, examples: Sequence[Example]) -> list[Reading]:
        """One batch of sentences, none of them empty."""


@runtime_checkable
class SideBySide(Protocol):
    """A backend whose batches are too small to share among threads, and run one on each."""

    threads: int

    def begin(self, examples: Sequence[Example], pool: Executor) -> Callable[[], list[Reading]]:
        """Gives the network its batch. The result waits for it, and then does what `label` does."""
