"""A model's frames for a sentence, with those that a person gives in their place."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from lsgn_srl.labelling.engine import Engine
from lsgn_srl.structures import Frame, Sentence, roles
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.stance import DENIED, HAPPENED, Claim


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
    claims = {frame.claim[:3] for frame in (given, found) if frame.claim is not None}
    has_claim = len(claims) < 2 and len({chance >= 0.5 for chance in chances}) < 2
    return given.arguments == found.arguments and has_sense and has_claim


def restated(old: Frame, stance: str | None, happened: float | None) -> Claim | None:
    """The model's claim with a person's stance or, where that is unchanged, their ``happened``."""
    if old.claim is None:
        return None
    stance = stance or old.stance
    if stance == old.stance and happened is not None and (happened >= 0.5) != (stance == HAPPENED):
        stance = HAPPENED if happened >= 0.5 else DENIED
    return Claim(stance, old.doer, old.source)


def _doer(frame: Frame, old: Frame) -> int | None:
    """The model's doer, unless the person has given another ARG0 or taken the model's away."""
    before, now = ([a for a in one.arguments if roles.number(a.role) == 0] for one in (old, frame))
    if before == now:
        return old.doer
    # Where the doer's words only got another role, they stay the doer.
    for argument in now or [a for a in frame.arguments if a.span == before[0].span]:
        return (
            old.doer
            if old.doer is not None and argument.span.covers(old.doer)
            else argument.end - 1
        )
    return None


def with_claim(frame: Frame, old: Frame, claim: Claim | None) -> Frame:
    """A corrected frame, with a claim that agrees with it, if the model gives claims."""
    if claim is None or old.claim is None:
        return replace(frame, claim=None)
    if claim.doer == old.doer:
        claim = claim._replace(doer=_doer(frame, old))
    return replace(frame, claim=claim, happened=float(claim.stance == HAPPENED))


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
            claim = restated(old, frame.stance, frame.happened)
            # The page's file gives a stance alone. An answer of `label`, with its score, says all.
            says_who = frame.score is not None or (frame.doer, frame.source) != (None, None)
            if claim is not None and frame.claim is not None and says_who:
                claim = frame.claim._replace(stance=claim.stance)
            whole = replace(frame, verb=verb, lemma=sense.lemma, sense=sense.sense)
            frames[frame.predicate] = with_claim(whole, old, claim)
        found.append(Corrected(Sentence(given.words, reading.frames), frames))
    return found


def _arguments(sentence: Sentence) -> list[Any]:
    return [(frame.predicate, one) for frame in sentence.frames for one in frame.arguments]


def changed_share(
    before: Iterable[Sentence],
    after: Iterable[Sentence],
    items: Callable[[Sentence], list[Any]] = _arguments,
) -> float:
    """Of the items in two labellings of the same sentences, the share that is in only one."""
    one, two = (
        {(number, item) for number, sentence in enumerate(side) for item in items(sentence)}
        for side in (before, after)
    )
    return len(one ^ two) / max(1, len(one) + len(two))
