"""A labelled sentence as rows: one an event, or one an argument."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.language.english.meanings import MODIFIERS
from lsgn_srl.structures import Argument, Frame, Sentence, Span, roles
from lsgn_srl.structures.sentence import in_reading_order

Row = dict[str, Any]

_NUMBERED = [f"ARG{number}" for number in range(5)]
_CIRCUMSTANCES = ["time", "location", "manner", "cause", "purpose"]
_SHARED = {
    "id": str,
    "sentence_index": int,
    "sentence": str,
    **dict.fromkeys(["predicate", "lemma", "roleset", "pos"], str),
    "negated": bool,
    "modal": str,
    "score": float,
}
_PLACE = {"predicate_start": int, "predicate_end": int}
#: For each kind of row, its columns with their types.
COLUMNS: dict[str, dict[str, type]] = {
    "events": {
        **_SHARED,
        **dict.fromkeys([*_NUMBERED, *_CIRCUMSTANCES, "other", "gloss"], str),
        **{f"{role}_meaning": str for role in _NUMBERED},
        **_PLACE,
    },
    "arguments": {
        **_SHARED,
        **dict.fromkeys(["role", "text", "meaning", "verbnet"], str),
        **{"start": int, "end": int, **_PLACE},
    },
}

_RELATIVES = ("who", "whom", "which", "that")
_NEGATIVE_SUBJECT = re.compile(
    r"(nobody|no[ -]one|none|nothing|neither|no|not one)(?![\w.-])", re.I
)
_NOT_ONLY = re.compile(r"(not|n.t) (only|just|merely)\b", re.I)
_LIGHT_VERB, _TRUE_PREDICATE = "LVB", ("PRR", "PRX")


class _Participant(NamedTuple):
    """An argument with its continuations."""

    role: str
    pieces: list[Argument]

    @property
    def score(self) -> float:
        return min(1.0 if piece.score is None else piece.score for piece in self.pieces)


def _text(sentence: Sentence, pieces: Sequence[Argument]) -> str:
    return encodable(" ".join(map(sentence.text_of, pieces)))


def _antecedent(sentence: Sentence, pronoun: Argument) -> Argument:
    """Gives "the man" for "who", if some argument is "the man" or starts "the man who"."""
    end = pronoun.start - (sentence.words[pronoun.start - 1] == ",")
    spans = (argument for frame in sentence.frames for argument in frame.arguments)
    starts = [span.start for span in spans if span.start < end <= span.end]
    return replace(pronoun, start=max(starts), end=end) if starts else pronoun


def _participants(sentence: Sentence, frame: Frame) -> list[_Participant]:
    present = {argument.role for argument in frame.arguments}
    found: list[_Participant] = []
    for piece in frame.arguments:
        referred, continued = roles.referred(piece.role), roles.continued(piece.role)
        if referred in present:
            continue
        follows_a_noun = piece.start > 0 and piece.end <= frame.predicate
        word = sentence.text_of(piece).lower()
        if follows_a_noun and word in (_RELATIVES if referred else _RELATIVES[:3]):
            # In "asked who left", the word before is a predicate and no antecedent.
            piece = (
                piece
                if piece.start - 1 in sentence.predicates and not referred
                else _antecedent(sentence, piece)
            )
        if earlier := [participant for participant in found if participant.role == continued]:
            earlier[-1].pieces.append(piece)
        else:
            found.append(_Participant(referred or continued or piece.role, [piece]))
    return found


def _with_light_verbs_joined(sentence: Sentence) -> list[Frame]:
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
        frames[index] = replace(noun, arguments=in_reading_order(kept), verb=phrase, pos="verb")
    joined = {verb for verb, index in links if index in frames}
    return [frame for index, frame in frames.items() if index not in joined]


def _is_negated(sentence: Sentence, frame: Frame, participants: Sequence[_Participant]) -> bool:
    for role, (first, *_) in participants:
        opening = " ".join(sentence.words[first.start : first.start + 2])
        if roles.modifier(role) == "NEG" and not _NOT_ONLY.match(opening):
            return True
        is_subject = roles.is_core(role) and first.end <= frame.predicate
        if is_subject and _NEGATIVE_SUBJECT.match(sentence.text_of(first)):
            return True
    return False


def _column(role: str) -> str:
    """``ARG0`` for either spelling, a modifier's plain name, or else the role itself."""
    if (number := roles.number(role)) is not None:
        return f"ARG{number}"
    return MODIFIERS.get(roles.modifier(role) or "", role)


def _characters(sentence: Sentence, pieces: Sequence[Argument]) -> tuple[int, int]:
    """Counted in the sentence's own text."""
    assert sentence.offsets is not None
    offsets, zero = sentence.offsets, sentence.offsets[0].start
    return offsets[pieces[0].start].start - zero, offsets[pieces[-1].end - 1].end - zero


@dataclass(frozen=True)
class RowMaker:
    """``only`` holds values of ``pos``. A row under ``min_score`` is left out."""

    rows: str = "events"
    only: tuple[str, ...] = ()
    min_score: float = 0.0

    def __post_init__(self) -> None:
        if self.rows not in COLUMNS:
            raise SrlError(f"rows are {' or '.join(COLUMNS)}, not {self.rows!r}")
        if not 0 <= self.min_score <= 1:
            raise SrlError(f"a score lies between 0 and 1, so {self.min_score} is no threshold")

    @property
    def columns(self) -> dict[str, type]:
        return COLUMNS[self.rows]

    def __call__(self, id: str, index: int, sentence: Sentence) -> Iterator[Row]:
        """Every row has every column, with ``None`` for what is absent."""
        for frame in _with_light_verbs_joined(sentence):
            if frame.arguments and (not self.only or frame.pos in self.only):
                for row in self._frame_rows(sentence, frame):
                    row.update(id=id, sentence_index=index, score=round(row["score"], 4))
                    if row["score"] >= self.min_score:
                        yield {name: row.get(name) for name in self.columns}

    def _frame_rows(self, sentence: Sentence, frame: Frame) -> Iterator[Row]:
        participants = _participants(sentence, frame)
        texts: dict[str, list[str]] = defaultdict(list)
        for role, pieces in participants:
            texts[_column(role)].append(_text(sentence, pieces))
        verb = frame.verb or Frame.bare(frame.predicate).verb
        shared = {
            "sentence": encodable(sentence.typed_text),
            "predicate": _text(sentence, verb),
            "lemma": frame.lemma,
            "roleset": frame.roleset,
            "pos": frame.pos,
            "gloss": frame.gloss,
            "negated": _is_negated(sentence, frame, participants),
            "modal": "; ".join(texts.pop("modal", ())) or None,
            **dict(zip(_PLACE, _characters(sentence, verb), strict=True)),
        }
        if self.rows == "arguments":
            for participant in participants:
                first, (start, end) = (
                    participant.pieces[0],
                    _characters(sentence, participant.pieces),
                )
                own = {"role": participant.role, "text": _text(sentence, participant.pieces)}
                meanings = {"meaning": first.meaning, "verbnet": first.verbnet}
                yield (
                    shared
                    | own
                    | meanings
                    | {"start": start, "end": end, "score": participant.score}
                )
            return
        cells = {
            name: "; ".join(texts.pop(name, ())) or None for name in _NUMBERED + _CIRCUMSTANCES
        }
        cells |= {f"{_column(role)}_meaning": pieces[0].meaning for role, pieces in participants}
        cells["other"] = "; ".join(f"{n}: {t}" for n, found in texts.items() for t in found) or None
        yield shared | cells | {"score": min(participant.score for participant in participants)}
