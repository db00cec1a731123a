"""A model's frames for a sentence, with those that a person gives in their place."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from lsgn_srl.labelling.engine import Engine
from lsgn_srl.structures import Frame, Sentence
from lsgn_srl.structures.example import Example


class Corrected(NamedTuple):
    """A sentence with the model's own frames, and what a person says of some of its words."""

    sentence: Sentence
    #: By the predicate's index: the right frame, or ``None`` where there is none.
    given: dict[int, Frame | None]

    @property
    def merged(self) -> Sentence:
        frames = {frame.predicate: frame for frame in self.sentence.frames} | self.given
        return replace(self.sentence, frames=tuple(f for _, f in sorted(frames.items()) if f))

    def holds_in(self, answer: Sequence[Frame]) -> dict[int, bool]:
        """For each predicate that was given, whether an answer has it right."""
        found = {frame.predicate: frame for frame in answer}
        return {index: _agrees(frame, found.get(index)) for index, frame in self.given.items()}


def _agrees(given: Frame | None, found: Frame | None) -> bool:
    if given is None or found is None:
        return not any(frame.arguments for frame in (given, found) if frame)
    chances = [frame.happened for frame in (given, found) if frame.happened is not None]
    has_sense = None in (given.roleset, found.roleset) or given.roleset == found.roleset
    return given.arguments == found.arguments and has_sense and len({c >= 0.5 for c in chances}) < 2


def from_sentences(engine: Engine, sentences: Sequence[Sentence]) -> list[Corrected]:
    """What a given frame leaves open, such as its sense or its particle, stays the model's."""
    found = []
    for given, reading in zip(sentences, engine.read([*map(Example, sentences)]), strict=True):
        own = {frame.predicate: frame for frame in reading.frames}
        frames: dict[int, Frame | None] = {}
        for frame in given.frames:
            old = own.get(frame.predicate, frame)
            verb = old.verb if frame.verb == Frame.bare(frame.predicate).verb else frame.verb
            if any(piece.span.overlaps(a.span) for piece in verb for a in frame.arguments):
                verb = frame.verb
            sense = frame if frame.lemma else old
            frames[frame.predicate] = replace(
                frame, verb=verb, lemma=sense.lemma, sense=sense.sense
            )
        found.append(Corrected(Sentence(given.words, reading.frames), frames))
    return found


def changed_share(before: Iterable[Sentence], after: Iterable[Sentence]) -> float:
    """Of the arguments in two labellings of the same sentences, the share that is in only one."""
    one, two = (
        {
            (n, f.predicate, a)
            for n, s in enumerate(sentences)
            for f in s.frames
            for a in f.arguments
        }
        for sentences in (before, after)
    )
    return len(one ^ two) / max(1, len(one) + len(two))
