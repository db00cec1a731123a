"""A sentence as a model receives it."""

from dataclasses import dataclass, field
from typing import Any

from lsgn_srl.structures.lesson import Lesson
from lsgn_srl.structures.sentence import Argument, Sentence


@dataclass(frozen=True)
class Example:
    """If ``labelled``, the sentence's frames are gold. ``predicates`` are given, not found."""

    sentence: Sentence
    labelled: bool = False
    predicates: tuple[int, ...] | None = None
    #: Asks a span graph for each pair of a predicate and a span in which a role scores more.
    least_role_score: float | None = None
    #: For an interpreter: the predicate and the argument whose choice is to be explained.
    focus: tuple[int, Argument] | None = None
    #: Whether its reading is to have its word vectors.
    wants_vectors: bool = False
    #: That of the text that it was cut from, where that was detected.
    language: str | None = None
    #: Its place in the corpus that it was read from.
    number: int | None = None
    #: Its sentence's, if a loader's worker has made it ahead of time.
    lesson: Lesson | None = field(default=None, compare=False, repr=False)

    def __len__(self) -> int:
        return len(self.sentence.words)

    @property
    def known_predicates(self) -> tuple[int, ...]:
        """The predicates for a model that cannot find its own."""
        return self.sentence.predicates if self.predicates is None else self.predicates

    def to_json(self) -> dict[str, Any]:
        """What ``allennlp evaluate --predictions-output-file`` records of its input."""
        return {"words": self.sentence.words, "predicates": self.predicates, "number": self.number}
