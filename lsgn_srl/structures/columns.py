"""What a head says of each word, and what annotations teach it: a label, a pointer or a chance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

LABEL, POINTER, PROBABILITY = "label", "pointer", "probability"
#: In gold data, the cell of a word of which nothing is known. It gives no loss.
UNKNOWN = "_"
#: A copy that leaves words out has this column: for each word, the index that pointers know it by.
ORIGINS = "copied from"

#: One cell a word: a label, the index of a word or ``None``, or a number from 0 to 1.
Cells = Sequence[Any]


@dataclass(frozen=True)
class Column:
    """One answer for each word. Make it with `label`, `pointer` or `probability`."""

    name: str
    kind: str
    labels: tuple[str | None, ...] = ()
    #: Whether the pointers must form one tree.
    is_tree: bool = False

    @classmethod
    def label(cls, name: str, labels: Sequence[str | None]) -> "Column":
        """One of `labels`, which may include `None`. Its scores are (batch, length, labels)."""
        return cls(name, LABEL, tuple(labels))

    @classmethod
    def pointer(cls, name: str, *, is_tree: bool = False) -> "Column":
        """The index of another word, or `None`.

        Its scores are (batch, length, length), and a word that points to itself points to none.
        """
        return cls(name, POINTER, is_tree=is_tree)

    @classmethod
    def probability(cls, name: str) -> "Column":
        """A number from 0 to 1. Its scores are logits, (batch, length)."""
        return cls(name, PROBABILITY)


def followed(pointers: Cells, origins: Cells | None) -> Cells:
    """Pointers as a copy counts its words. One whose word was left out is `UNKNOWN`."""
    if origins is None:
        return pointers
    places: dict[Any, Any] = {None: None} | {old: new for new, old in enumerate(origins)}
    return [places.get(pointer, UNKNOWN) for pointer in pointers]
