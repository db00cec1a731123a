"""A labelled sentence as rows: one an event, or one an argument."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lsgn_srl.entities.short_forms import SEPARATOR
from lsgn_srl.events.event import (
    CIRCUMSTANCES,
    COLUMNS,
    NUMBERED,
    Columns,
    Event,
    EventArgument,
    Row,
)
from lsgn_srl.events.participants import Participant, extent, participants, with_light_verbs_joined
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.language.detection import ENGLISH
from lsgn_srl.language.english import clauses
from lsgn_srl.language.english.meanings import MODIFIERS
from lsgn_srl.language.lemmas import verb_lemma
from lsgn_srl.structures import Argument, Frame, Sentence, Span, roles
from lsgn_srl.structures.trees import WordTree


class Surroundings(NamedTuple):
    """What a sentence's document, and the rest of the model's reading, add to its rows."""

    language: str = ENGLISH
    #: The language whose rules apply. An English model takes any text for English.
    rules: str = ENGLISH
    tree: WordTree | None = None
    #: From a run of words to the columns that say where it lies in the document.
    source: Callable[[Span], Row] = lambda _: dict.fromkeys(("source_start", "source_end", "page"))
    short: Callable[[Span], str | None] = lambda _: None


def _text(sentence: Sentence, pieces: Sequence[Argument]) -> str:
    """The commas that set off what lay between two pieces go with it."""
    text, *rest = map(sentence.text_of, pieces)
    for following in rest:
        text = f"{text.rstrip(', ')} {following.lstrip(', ')}".strip()
    return encodable(text)


def column_of(role: str) -> str:
    """``ARG0`` for either spelling, a modifier's plain name, or else the role itself."""
    if (number := roles.number(role)) is not None:
        return f"ARG{number}"
    return MODIFIERS.get(roles.modifier(role) or "", role)


def _characters(sentence: Sentence, words: Span) -> Span:
    """Counted in the sentence's own text."""
    assert sentence.offsets is not None
    offsets, zero = sentence.offsets, sentence.offsets[0].start
    return Span(offsets[words.start].start - zero, offsets[words.end - 1].end - zero)


def _subject_role(
    sentence: Sentence, frame: Frame, present: Sequence[Participant], around: Surroundings
) -> str | None:
    starts = {column_of(role): pieces[0].start for role, pieces in present}
    if "ARG0" in starts:
        return "ARG0"
    tree, verb = around.tree, frame.predicate
    if "ARG1" not in starts or frame.pos == "noun":
        return None
    if frame.pos == "adjective" or clauses.has_no_agent(frame.roleset):
        return "ARG1"
    if tree is None or starts["ARG1"] > verb:
        return None
    if around.rules == ENGLISH:
        return None if clauses.is_passive(sentence, frame, tree) else "ARG1"
    # Without knowing its auxiliaries, only a language's simple tenses are sure to be active.
    own = {relation for parent, relation, _ in zip(*tree, strict=True) if parent == verb}
    return "ARG1" if "nsubj" in own and "aux" not in own else None


def _predicate_cells(
    sentence: Sentence, frame: Frame, present: Sequence[Participant], around: Surroundings
) -> Row:
    """What every row of a frame has."""
    verb, word = frame.verb or Frame.bare(frame.predicate).verb, sentence.words[frame.predicate]
    modals = [_text(sentence, pieces) for role, pieces in present if column_of(role) == "modal"]
    negated = any(roles.modifier(role) == "NEG" for role, _ in present)
    if around.rules == ENGLISH:
        modals, negated = [*map(clauses.full_modal, modals)], clauses.is_negated(sentence, frame)
    is_comparison = around.rules == ENGLISH and clauses.is_negative_comparison(sentence, frame)
    happened = None if frame.happened is None or is_comparison else round(frame.happened, 4)
    lemma = frame.lemma
    if lemma is None and frame.pos:
        lemma = verb_lemma(word, around.rules) if frame.pos == "verb" else word.lower()
    start, end = _characters(sentence, extent(verb))
    return {
        "sentence": encodable(sentence.typed_text),
        "predicate": _text(sentence, verb),
        "lemma": lemma,
        "roleset": frame.roleset,
        "pos": frame.pos,
        "negated": negated,
        "modal": SEPARATOR.join(modals) or None,
        "predicate_start": start,
        "predicate_end": end,
        "happened": happened,
        "language": around.language,
        "subject_role": _subject_role(sentence, frame, present, around),
    }


def _event(
    sentence: Sentence,
    frame: Frame,
    present: Sequence[Participant],
    around: Surroundings,
    shared: Row,
) -> Event:
    texts: dict[str, list[str]] = defaultdict(list)
    details: Row = {}
    for role, pieces in present:
        texts[column := column_of(role)].append(_text(sentence, pieces))
        if column in NUMBERED:
            details[f"{column}_meaning"] = pieces[0].meaning
            details.setdefault(f"{column}_short", around.short(pieces[0].span))
    texts.pop("modal", None)
    details |= {n: SEPARATOR.join(texts.pop(n)) for n in NUMBERED + CIRCUMSTANCES if n in texts}
    return Event(
        **shared,
        **details,
        **around.source(extent(frame.verb or Frame.bare(frame.predicate).verb)),
        score=round(min(participant.score for participant in present), 4),
        other=SEPARATOR.join(f"{n}: {t}" for n, found in texts.items() for t in found) or None,
        gloss=frame.gloss,
    )


def _argument(
    sentence: Sentence, participant: Participant, around: Surroundings, shared: Row
) -> EventArgument:
    role, pieces = participant
    start, end = _characters(sentence, extent(pieces))
    return EventArgument(
        **shared,
        **around.source(extent(pieces)),
        score=round(participant.score, 4),
        role=role,
        text=_text(sentence, pieces),
        meaning=pieces[0].meaning,
        verbnet=pieces[0].verbnet,
        start=start,
        end=end,
        short=around.short(pieces[0].span),
    )


_ALONE = Surroundings()


@dataclass(frozen=True)
class RowMaker:
    """``only`` holds values of ``pos``. A row under ``min_score`` is left out."""

    rows: str = "events"
    only: tuple[str, ...] = ()
    min_score: float = 0.0
    #: Short forms in lower case, each with what to count it as.
    aliases: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        if self.rows not in COLUMNS:
            raise SrlError(f"rows are {' or '.join(COLUMNS)}, not {self.rows!r}")
        if not 0 <= self.min_score <= 1:
            raise SrlError(f"a score lies between 0 and 1, so {self.min_score} is no threshold")

    @property
    def columns(self) -> Columns:
        return COLUMNS[self.rows]

    @cached_property
    def alias_table(self) -> dict[str, str]:
        return dict(self.aliases)

    def kept_name(self, name: str) -> str:
        """The column for a kept one, which must not be taken for one of ours."""
        return f"kept_{name}" if name.lower() in map(str.lower, self.columns) else name

    def __call__(
        self, id: str, index: int, sentence: Sentence, around: Surroundings = _ALONE
    ) -> Iterator[Row]:
        """Every row has every column, with ``None`` for what is absent."""
        for frame in with_light_verbs_joined(sentence):
            if not frame.arguments or (self.only and frame.pos not in self.only):
                continue
            present = participants(sentence, frame, around.rules)
            shared = _predicate_cells(sentence, frame, present, around)
            shared |= {"id": id, "sentence_index": index}
            made: Sequence[Event | EventArgument]
            if self.rows == "events":
                made = [_event(sentence, frame, present, around, shared)]
            else:
                made = [_argument(sentence, one, around, shared) for one in present]
            yield from (
                {n: getattr(row, n) for n in self.columns}
                for row in made
                if row.score >= self.min_score
            )
