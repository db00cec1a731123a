"""A sentence's frames as a reader counts them: whole arguments, and one event for a light verb."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lsgn_srl.language.detection import ENGLISH
from lsgn_srl.language.english.clauses import RELATIVES
from lsgn_srl.structures import Argument, Frame, Sentence, Span, roles
from lsgn_srl.structures.sentence import in_reading_order

_LIGHT_VERB, _TRUE_PREDICATE = "LVB", ("PRR", "PRX")


class Participant(NamedTuple):
    """An argument with its continuations."""

    role: str
    pieces: list[Argument]

    @property
    def score(self) -> float:
        return min(1.0 if piece.score is None else piece.score for piece in self.pieces)


def extent(pieces: Sequence[Argument]) -> Span:
    return Span(min(piece.start for piece in pieces), max(piece.end for piece in pieces))


def _antecedent(sentence: Sentence, pronoun: Argument) -> Argument:
    """Gives "the man" for "who", if some argument is "the man" or starts "the man who"."""
    end = pronoun.start - (sentence.words[pronoun.start - 1] == ",")
    spans = (argument for frame in sentence.frames for argument in frame.arguments)
    starts = [span.start for span in spans if span.start < end <= span.end]
    return replace(pronoun, start=max(starts), end=end) if starts else pronoun


def _is_relative(sentence: Sentence, frame: Frame, piece: Argument, language: str) -> bool:
    if piece.start == 0 or piece.end > frame.predicate:
        return False
    word = sentence.text_of(piece).lower()
    if roles.referred(piece.role):
        return word in RELATIVES if language == ENGLISH else piece.end - piece.start == 1
    # In "asked who left", the word before is a predicate and no antecedent.
    is_question = piece.start - 1 in sentence.predicates
    return language == ENGLISH and word in RELATIVES and word != "that" and not is_question


def participants(sentence: Sentence, frame: Frame, language: str) -> list[Participant]:
    present = {argument.role for argument in frame.arguments}
    found: list[Participant] = []
    for piece in frame.arguments:
        referred, continued = roles.referred(piece.role), roles.continued(piece.role)
        if referred in present:
            continue
        if _is_relative(sentence, frame, piece, language):
            piece = _antecedent(sentence, piece)
        if earlier := [participant for participant in found if participant.role == continued]:
            earlier[-1].pieces.append(piece)
        else:
            found.append(Participant(referred or continued or piece.role, [piece]))
    return found


def with_light_verbs_joined(sentence: Sentence) -> list[Frame]:
    """The noun of "made a decision" keeps its frame, and gains the verb and its modifiers."""
    frames = {frame.predicate: frame for frame in sentence.frames}
    links = {
        (piece.start, frame.predicate) if kind == _LIGHT_VERB else (frame.predicate, piece.end - 1)
        for frame in sentence.frames
        for piece in frame.arguments
        if (kind := roles.modifier(piece.role)) in (_LIGHT_VERB, *_TRUE_PREDICATE)
    }
    for verb, index in sorted(link for link in links if link[1] in frames):
        noun, light = frames[index], frames.get(verb, Frame(verb))
        words = Span(min(verb, index), max(verb, index) + 1)
        kept = [a for a in noun.arguments if roles.modifier(a.role) != _LIGHT_VERB]
        kept += [
            argument
            for argument in light.arguments
            if roles.modifier(argument.role) not in (None, *_TRUE_PREDICATE)
            and not any(argument.span.overlaps(own.span) for own in kept)
        ]
        pieces = [words] if verb < index else [Span(index, index + 1), Span(verb, verb + 1)]
        phrase = tuple(Argument(roles.VERB, *piece) for piece in pieces)
        frames[index] = replace(
            noun, arguments=in_reading_order(kept), verb=phrase, pos="verb", happened=light.happened
        )
    joined = {verb for verb, index in links if index in frames}
    return [frame for index, frame in frames.items() if index not in joined]
