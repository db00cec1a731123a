"""Sentences and their frames. Gold and predicted data use the same types."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures import roles
from lsgn_srl.structures.columns import Cells
from lsgn_srl.structures.stance import Claim


class Span(NamedTuple):
    """A half-open range of tokens or characters."""

    start: int
    end: int

    def covers(self, index: int) -> bool:
        return self.start <= index < self.end

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Name(NamedTuple):
    """A half-open range of tokens that names a ``person``, an ``organisation`` or a ``place``."""

    start: int
    end: int
    kind: str


@dataclass(frozen=True, slots=True)
class Argument:
    """One labelled span of tokens. A continuation such as ``C-ARG1`` is a span of its own.

    ``meaning`` and ``verbnet`` say what the role stands for, where the model knows PropBank.
    ``head`` is the index of its content word.
    """

    role: str
    start: int
    end: int
    score: float | None = field(default=None, compare=False)
    meaning: str | None = field(default=None, compare=False)
    verbnet: str | None = field(default=None, compare=False)
    head: int | None = field(default=None, compare=False)

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def in_reading_order(pieces: Iterable[Argument]) -> tuple[Argument, ...]:
    """Left to right, with an enclosing span ahead of those inside it."""
    return tuple(sorted(pieces, key=lambda piece: (piece.start, -piece.end)))


@dataclass(frozen=True, slots=True)
class Frame:
    """A predicate token and its arguments.

    ``verb`` holds the V and C-V spans, which are not arguments. ``lemma`` and ``sense`` are the
    two halves of a roleset such as ``sell.01``. ``approximate`` marks a search that was cut short.
    ``pos`` is ``verb``, ``noun``, ``adjective`` or ``other``, and ``gloss`` explains the roleset.
    ``happened`` is the probability that the event is presented as real. A model that learned
    claims also gives ``stance``, and the indices of the ``doer`` and of the ``source``.
    """

    predicate: int
    arguments: tuple[Argument, ...] = ()
    verb: tuple[Argument, ...] = ()
    lemma: str | None = None
    sense: str | None = None
    score: float | None = field(default=None, compare=False)
    approximate: bool = field(default=False, compare=False)
    pos: str | None = field(default=None, compare=False)
    gloss: str | None = field(default=None, compare=False)
    happened: float | None = field(default=None, compare=False)
    claim: Claim | None = field(default=None, compare=False)

    @classmethod
    def bare(cls, predicate: int, **details: Any) -> "Frame":
        """A frame whose verb is the predicate's own token."""
        return cls(predicate, verb=(Argument(roles.VERB, predicate, predicate + 1),), **details)

    @classmethod
    def from_pieces(cls, predicate: int, pieces: Iterable[Argument], **details: Any) -> "Frame":
        """Sort labelled spans into arguments and verb."""
        ordered = in_reading_order(pieces)
        return cls(
            predicate,
            tuple(piece for piece in ordered if not roles.is_verb(piece.role)),
            tuple(piece for piece in ordered if roles.is_verb(piece.role)),
            **details,
        )

    @property
    def pieces(self) -> tuple[Argument, ...]:
        """The arguments and the verb together."""
        return in_reading_order(self.arguments + self.verb)

    @property
    def roleset(self) -> str | None:
        return f"{self.lemma}.{self.sense}" if self.lemma and self.sense else None

    @property
    def stance(self) -> str | None:
        return self.claim.stance if self.claim else None

    @property
    def doer(self) -> int | None:
        return self.claim.doer if self.claim else None

    @property
    def source(self) -> int | None:
        return self.claim.source if self.claim else None


def split_roleset(roleset: str) -> dict[str, Any]:
    """A roleset as the ``lemma`` and ``sense`` of a `Frame`."""
    lemma, _, sense = roleset.rpartition(".")
    return {"lemma": lemma, "sense": sense} if lemma else {"lemma": roleset, "sense": None}


def spaced_offsets(words: Sequence[str]) -> tuple[Span, ...]:
    """Where each word lies in ``" ".join(words)``."""
    offsets, start = [], 0
    for word in words:
        offsets.append(Span(start, start + len(word)))
        start += len(word) + 1
    return tuple(offsets)


@dataclass(frozen=True)
class Sentence:
    """Words, frames in the order of their predicates, and whatever else the source held.

    ``layers`` has one cell a token for each further column, such as ``"pos"`` and ``"parse"``.
    ``offsets`` are character ranges in ``text``, the string that the words were cut from.
    ``origin`` is the file and line, for messages. ``names`` is ``None`` where they are not known.
    ``columns`` has one cell a token for each column of a head of your own.
    """

    words: tuple[str, ...]
    frames: tuple[Frame, ...] = ()
    layers: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    document: str | None = None
    part: int = 0
    offsets: tuple[Span, ...] | None = field(default=None, compare=False, repr=False)
    text: str | None = field(default=None, compare=False, repr=False)
    id: Any = field(default=None, compare=False)
    origin: str | None = field(default=None, compare=False, repr=False)
    names: tuple[Name, ...] | None = field(default=None, compare=False)
    columns: Mapping[str, Cells] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        length = len(self.words)
        if any(left >= right for left, right in pairwise(self.predicates)):
            raise SrlError(f"predicates must be distinct and in order, not {self.predicates}")
        for frame in self.frames:
            if not 0 <= frame.predicate < length:
                raise SrlError(f"predicate {frame.predicate} is outside the {length} words")
            for piece in frame.arguments + frame.verb:
                if not 0 <= piece.start < piece.end <= length:
                    raise SrlError(f"a {piece.role} span is empty or outside the {length} words")

    def __len__(self) -> int:
        return len(self.words)

    def with_labels(
        self,
        frames: tuple[Frame, ...],
        names: tuple[Name, ...] | None,
        columns: Mapping[str, Cells] | None = None,
    ) -> "Sentence":
        """With a model's own answers, which need no check."""
        labelled = object.__new__(Sentence)
        vars(labelled).update(vars(self), frames=frames, names=names, columns=columns or {})
        return labelled

    @property
    def predicates(self) -> tuple[int, ...]:
        return tuple(frame.predicate for frame in self.frames)

    @property
    def genre(self) -> str | None:
        """The folder that names a genre in the document's path, such as ``nw`` or ``weblog``."""
        folders = (self.document or "").removeprefix("google/ewt/").split("/")[:-1]
        return folders[0] if folders else None

    @property
    def typed_text(self) -> str:
        """This sentence alone, as it was typed. ``text`` is the whole document."""
        return self.text_of(Span(0, len(self))) if self.words else ""

    def text_of(self, span: Span | Argument) -> str:
        """A run of tokens as it was typed or, without the source text, as the offsets space it."""
        if self.offsets is None:
            return " ".join(self.words[span.start : span.end])
        first = self.offsets[span.start].start
        if self.text is not None:
            return self.text[first : self.offsets[span.end - 1].end]
        text = self.words[span.start]
        for index in range(span.start + 1, span.end):
            joined = self.offsets[index].start == self.offsets[index - 1].end
            text += self.words[index] if joined else " " + self.words[index]
        return text

    def error(self, message: str) -> SrlError:
        """An error that says which sentence it is about."""
        return SrlError(f"{self.origin or repr(' '.join(self.words[:8]))}: {message}")
