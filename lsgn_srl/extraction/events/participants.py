"""A sentence's frames as a reader counts them: whole arguments, and one event for a light verb."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from lsgn_srl.extraction.events.event import NUMBERED
from lsgn_srl.language.english.meanings import MODIFIERS
from lsgn_srl.language.english.words import AUXILIARY_ROLESETS
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures import Argument, Frame, Sentence, Span, roles
from lsgn_srl.structures.sentence import in_reading_order

_LIGHT_VERB, _TRUE_PREDICATE = "LVB", ("PRR", "PRX")


class Participant(NamedTuple):
    """An argument with its continuations."""

    role: str
    column: str
    pieces: list[Argument]

    @property
    def score(self) -> float:
        return min([1.0 if piece.score is None else piece.score for piece in self.pieces])

    def covers(self, word: int) -> bool:
        return any(piece.start <= word < piece.end for piece in self.pieces)

    def main_span(self, parsed: Parsed) -> Span:
        """In "the tax, she said, will rise", that of the piece on which the other hangs."""
        if len(self.pieces) == 1:
            return self.pieces[0].span
        spans = [piece.span for piece in self.pieces]
        parents = [-1 if p.head is None else parsed.parents[p.head] for p in self.pieces]
        hangs_on_the_last = spans[-1].covers(parents[0])
        is_clause = (
            self.pieces[-1].head in parsed.frames and self.pieces[0].head not in parsed.frames
        )
        return spans[-1 if hangs_on_the_last or is_clause else 0]


class Event(NamedTuple):
    frame: Frame
    participants: list[Participant]
    #: The first participant in each of the columns ARG0 to ARG4 that is filled.
    numbered: dict[str, Participant]


@lru_cache(maxsize=1024)
def column_of(role: str) -> str:
    """``ARG0`` for either spelling, a modifier's plain name, or else the role itself."""
    if (number := roles.number(role)) is not None:
        return f"ARG{number}"
    return MODIFIERS.get(roles.modifier(role) or "", role)


def extent(pieces: Sequence[Argument]) -> Span:
    if len(pieces) == 1:
        return pieces[0].span
    return Span(min(piece.start for piece in pieces), max(piece.end for piece in pieces))


def _antecedent(parsed: Parsed, pronoun: Argument, verb: int) -> Argument:
    """Gives "the man" for "who": an argument that ends before it, or else its clause's noun."""
    end = pronoun.start - (parsed.words[pronoun.start - 1] == ",")
    spans = (argument for frame in parsed.sentence.frames for argument in frame.arguments)
    if starts := [span.start for span in spans if span.start < end <= span.end]:
        return replace(pronoun, start=max(starts), end=end, head=None)
    clause = parsed.parents[verb] if parsed.relations[verb] == "cop" else verb
    noun = parsed.parents[clause]
    if parsed.relations[clause] == "acl" and 0 <= noun < end and parsed.heads_a_noun(noun):
        start, end = parsed.compound(noun)
        return replace(pronoun, start=start, end=min(end, pronoun.start), head=noun)
    return pronoun


def _participants(parsed: Parsed, rules: Rules, frame: Frame) -> list[Participant]:
    found: list[Participant] = []
    # In "a man whose dog barked", the man did not bark.
    owned = {
        roles.referred(piece.role)
        for piece in frame.arguments
        if piece.role[0] == "R" and parsed.lower[piece.start] in rules.whose
    }
    arguments = [piece for piece in frame.arguments if piece.role not in owned]
    for piece in arguments:
        role = piece.role
        if role[1:2] == "-":
            role = roles.referred(role) or roles.continued(role) or role
            if roles.referred(piece.role) and any(a.role == role for a in arguments):
                continue
        is_one_word_before = 0 < piece.start == piece.end - 1 < frame.predicate
        if is_one_word_before and rules.is_relative(parsed, piece):
            piece = _antecedent(parsed, piece, frame.predicate)
        if role != piece.role and (earlier := [one for one in found if one.role == role]):
            earlier[-1].pieces.append(piece)
        else:
            found.append(Participant(role, column_of(role), [piece]))
    return found


def _with_light_verbs_joined(sentence: Sentence) -> Sequence[Frame]:
    """The noun of "made a decision" keeps its frame, and gains the verb and its modifiers."""
    links = {
        (piece.start, frame.predicate) if kind == _LIGHT_VERB else (frame.predicate, piece.end - 1)
        for frame in sentence.frames
        for piece in frame.arguments
        if (kind := roles.modifier(piece.role)) in (_LIGHT_VERB, *_TRUE_PREDICATE)
    }
    if not links:
        return sentence.frames
    frames = {frame.predicate: frame for frame in sentence.frames}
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
        stated = light if verb in frames else noun
        frames[index] = replace(
            noun,
            arguments=in_reading_order(kept),
            verb=phrase,
            pos="verb",
            happened=stated.happened,
            claim=stated.claim,
        )
    joined = {verb for verb, index in links if index in frames}
    return [frame for index, frame in frames.items() if index not in joined]


def _is_mere_compound(parsed: Parsed, noun: Frame) -> bool:
    """The cuts of "the tax cuts plan" have no participant but the compound's other words."""
    word = noun.predicate
    if parsed.relations[word] != "compound" or parsed.parents[word] < 0:
        return False
    whole = parsed.compound(parsed.parents[word])
    return all(whole.start <= a.start and a.end <= whole.end for a in noun.arguments)


def _has_only_a_doer(parsed: Parsed, frame: Frame) -> bool:
    """As "swimming" can have in "she kept fit by swimming". An auxiliary is no event."""
    is_main_verb = frame.pos == "verb" and parsed.tags[frame.predicate] == "VERB"
    return (
        is_main_verb
        and frame.doer is not None
        and frame.stance is not None
        and frame.roleset not in AUXILIARY_ROLESETS
    )


def events_of(parsed: Parsed, rules: Rules) -> list[Event]:
    """An event is a frame with an argument or a doer."""
    found = []
    for frame in _with_light_verbs_joined(parsed.sentence):
        if frame.pos == "noun" and _is_mere_compound(parsed, frame):
            continue
        if (word_class := rules.word_class(parsed, frame)) != frame.pos:
            frame = replace(frame, pos=word_class)
        if frame.arguments or _has_only_a_doer(parsed, frame):
            present = _participants(parsed, rules, frame)
            numbered = {one.column: one for one in reversed(present) if one.column in NUMBERED}
            found.append(Event(frame, present, numbered))
    return found
