"""A labelled sentence as rows: one an event, or one an argument."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

from lsgn_srl.extraction.entities import dates, money
from lsgn_srl.extraction.entities.short_forms import SEPARATOR, Entity
from lsgn_srl.extraction.events.event import CIRCUMSTANCES, COLUMNS, NUMBERED, Columns, Row
from lsgn_srl.extraction.events.participants import Event, Participant, events_of, extent
from lsgn_srl.extraction.events.parties import parties, subject_role
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.sources import source_of
from lsgn_srl.extraction.events.stance import settled
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.structures import Argument, Span
from lsgn_srl.structures.stance import INTENDED

_OWN_COLUMNS = frozenset([*NUMBERED, *CIRCUMSTANCES])
_EMPTY_ROWS: dict[str, Row] = {rows: dict.fromkeys(columns) for rows, columns in COLUMNS.items()}
_NOBODY = Entity()


class _SentenceRows:
    def __init__(self, passage: Passage, index: int) -> None:
        self._passage, self._index, self._rules = passage, index, passage.rules
        self._parsed = passage.sentences[index]
        self._sentence = self._parsed.sentence
        self._text = encodable(self._sentence.typed_text)

    def _words(self, pieces: Sequence[Argument]) -> str:
        """The commas that set off what lay between two pieces go with it."""
        text = self._sentence.text_of(pieces[0])
        for piece in pieces[1:]:
            text = f"{text.rstrip(', ')} {self._sentence.text_of(piece).lstrip(', ')}".strip()
        return encodable(text)

    def _characters(self, words: Span) -> tuple[int, int]:
        """Counted in the sentence's own text."""
        offsets = self._sentence.offsets
        assert offsets is not None
        shift = offsets[0].start
        return offsets[words.start].start - shift, offsets[words.end - 1].end - shift

    def _place(self, row: Row, words: Span) -> None:
        if self._passage.locate is not None:
            document = self._passage.document
            start, end = self._passage.locate(self._index, words)
            row["source_start"], row["source_end"] = document.shift + start, document.shift + end
            row["page"] = document.page_at(document.shift + start)

    def _entity(self, participant: Participant) -> Entity:
        return self._passage.forms.of(self._index, participant.main_span(self._parsed))

    def key(self, event: Event) -> str:
        """It is made of the event's own place and words, so no other row bears on it."""
        document = self._passage.document
        place = (
            f"{document.id}\0{document.copy}\0{self._index}\0{event.frame.predicate}\0{self._text}"
        )
        # The letter keeps a spreadsheet from taking it for a number.
        return "e" + blake2b(place.encode(errors="replace"), digest_size=9).hexdigest()

    def _lemma(self, event: Event) -> str | None:
        frame = event.frame
        if frame.lemma is not None or not frame.pos:
            return frame.lemma
        if frame.pos == "verb":
            return self._rules.verb_lemma(self._parsed, frame.predicate)
        return encodable(self._parsed.words[frame.predicate].lower())

    def shared(self, event: Event, empty: Row) -> Row:
        """What every row of an event has. Its other cells are empty."""
        parsed, rules = self._parsed, self._rules
        document, frame = self._passage.document, event.frame
        verb = frame.verb or (Argument("V", frame.predicate, frame.predicate + 1),)
        row = empty.copy()
        row["id"], row["sentence_index"], row["sentence"] = document.id, self._index, self._text
        row["predicate"], row["lemma"] = self._words(verb), self._lemma(event)
        row["roleset"], row["pos"] = frame.roleset, frame.pos
        row["predicate_start"], row["predicate_end"] = self._characters(extent(verb))
        row["language"] = document.language or rules.code
        row["negated"] = rules.is_negated(parsed, frame)
        if modals := [one for one in event.participants if one.column == "modal"]:
            row["modal"] = SEPARATOR.join(rules.modal(self._words(one.pieces)) for one in modals)
        if not rules.is_undecided(parsed, frame):
            claim = rules.claim(parsed, frame)
            row["stance"], row["happened"] = settled(claim, frame.happened, row["negated"])
        row["subject_role"] = subject_role(parsed, rules, event)
        row["according_to"] = source_of(self._passage.forms, self._index, parsed, frame.predicate)
        return row

    def _time(self, event: Event, row: Row) -> str | None:
        """Several expressions must agree, as "on Monday" and "in March 2021" can."""
        is_past = self._rules.is_past(self._parsed, event.frame)
        direction = 1 if row["stance"] == INTENDED else -1 if is_past else 0
        # What a quotation calls "yesterday" is counted from when it was said.
        is_quoted = self._parsed.quotation(event.frame.predicate) is not None
        written = None if is_quoted else self._passage.document.date
        texts = (self._words(one.pieces) for one in event.participants if one.column == "time")
        found = sorted(
            {*filter(None, (dates.iso_time(text, written, direction) for text in texts))}, key=len
        )
        return found[-1] if found and all(found[-1].startswith(one) for one in found) else None

    def _money(self, event: Event) -> money.Money | None:
        """A sum within a clause belongs to that clause's event."""
        verbs = [f.predicate for f in self._sentence.frames if f.pos == "verb" and f.arguments]
        found: set[money.Money | None] = set()
        for piece in (piece for one in event.participants for piece in one.pieces):
            if piece.head not in verbs and not self._parsed.dependents(piece.head or 0, "nsubj"):
                end = min((v for v in verbs if piece.start < v < piece.end), default=piece.end)
                found |= money.sums(self._sentence.text_of(Span(piece.start, end)))
        return found.pop() if len(found) == 1 else None

    @cached_property
    def _may_have_a_sum(self) -> bool:
        return self._rules.is_fully_read and bool(money.MAY_HAVE_A_SUM.search(self._text))

    def event(self, event: Event, row: Row) -> Row:
        """Fills the rest of the `shared` row."""
        others, entities = [], {}
        for one in event.participants:
            if one.column in _OWN_COLUMNS:
                text, before = self._words(one.pieces), row[one.column]
                row[one.column] = text if before is None else before + SEPARATOR + text
            elif one.column != "modal":
                others.append(f"{one.column}: {self._words(one.pieces)}")
        for column, one in event.numbered.items():
            short, kind = self._entity(one)
            row[f"{column}_meaning"] = one.pieces[0].meaning
            row[f"{column}_short"] = short and encodable(short)
            # Where a model gives no short form, an argument counts as it was typed.
            entities[column] = Entity(row[f"{column}_short"] or row[column], kind)
        who, whom, whom_else = (
            entities.get(c or "", _NOBODY) for c in parties(row["subject_role"], entities)
        )
        row["who"], row["who_kind"] = who
        row["whom"], row["whom_kind"] = whom
        row["whom_else"], row["action"] = whom_else.short, row["lemma"] or row["predicate"].lower()
        row["other"], row["gloss"] = SEPARATOR.join(others) or None, event.frame.gloss
        row["score"] = _score(event)
        frame = event.frame
        self._place(
            row, extent(frame.verb) if frame.verb else Span(frame.predicate, frame.predicate + 1)
        )
        if row["time"] and self._rules.is_fully_read:
            row["time_iso"] = self._time(event, row)
        if self._may_have_a_sum and (found := self._money(event)):
            row["money"], row["currency"] = found
        return row

    def argument(self, participant: Participant, shared: Row) -> Row:
        row, first, words = dict(shared), participant.pieces[0], extent(participant.pieces)
        row["score"], row["role"] = round(participant.score, 4), participant.role
        row["text"] = self._words(participant.pieces)
        row["meaning"], row["verbnet"] = first.meaning, first.verbnet
        row["start"], row["end"] = self._characters(words)
        short, row["kind"] = self._entity(participant)
        row["short"] = short and encodable(short)
        self._place(row, words)
        return row


def _score(event: Event) -> float:
    return round(min([one.score for one in event.participants]), 4)


def _parents(events: Sequence[Event]) -> list[int | None]:
    """For each event, the one with the narrowest argument that holds it."""
    arguments = sorted(
        (piece.end - piece.start, piece.start, piece.end, number)
        for number, event in enumerate(events)
        for piece in event.frame.arguments
    )
    parents: list[int | None] = [None] * len(events)

    def leads_to(number: int | None, goal: int) -> bool:
        return number is not None and (number == goal or leads_to(parents[number], goal))

    for own, event in enumerate(events):
        word = event.frame.predicate
        for _, start, end, number in arguments:
            if start <= word < end and not leads_to(number, own):
                parents[own] = number
                break
    return parents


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

    def _has_a_row(self, event: Event) -> bool:
        if self.only and event.frame.pos not in self.only:
            return False
        if not self.min_score:
            return True
        scores = [round(one.score, 4) for one in event.participants]
        return (min if self.rows == "events" else max)(scores) >= self.min_score

    def by_event(self, passage: Passage, index: int) -> list[tuple[Event, Row]]:
        """Every row has every column, with ``None`` for what is absent."""
        every = events_of(passage.sentences[index], passage.rules, passage.given)
        events = [event for event in every if self._has_a_row(event)]
        if not events:
            return []
        making, found = _SentenceRows(passage, index), []
        keys = [*map(making.key, events)]
        for event, key, parent in zip(events, keys, _parents(events), strict=True):
            row = making.shared(event, _EMPTY_ROWS[self.rows])
            row["event_id"], row["parent_id"] = key, None if parent is None else keys[parent]
            if self.rows == "events":
                found.append((event, making.event(event, row)))
            else:
                made = (making.argument(one, row) for one in event.participants)
                found += ((event, one) for one in made if one["score"] >= self.min_score)
        return found

    def __call__(self, passage: Passage, index: int = 0) -> list[Row]:
        return [row for _, row in self.by_event(passage, index)]
