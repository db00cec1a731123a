"""A labelled sentence as rows: one an event, or one an argument."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import pairwise
from typing import NamedTuple

from lsgn_srl.extraction.entities.aliases import fold
from lsgn_srl.extraction.entities.short_forms import SEPARATOR, Entity
from lsgn_srl.extraction.events.details import Sums, time_of
from lsgn_srl.extraction.events.event import CIRCUMSTANCES, COLUMNS, NUMBERED, Columns, Row
from lsgn_srl.extraction.events.participants import Event, Participant, events_of, extent
from lsgn_srl.extraction.events.parties import Doer, clause_head, doer_of, is_action, parties
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.stance import stance_cells
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.structures import Argument, Frame, Span

_DOER = "doer"
_OWN_COLUMNS = frozenset([*NUMBERED, *CIRCUMSTANCES])
_EMPTY_ROWS: dict[str, Row] = {rows: dict.fromkeys(columns) for rows, columns in COLUMNS.items()}


class _Party(NamedTuple):
    """What a cell such as ``who`` shows, and the words that it comes from."""

    entity: Entity = Entity()
    words: Span | None = None


class _SentenceRows:
    def __init__(self, passage: Passage, index: int, events: Sequence[Event]) -> None:
        self._passage, self._index, self._rules = passage, index, passage.rules
        self._parsed = passage.sentences[index]
        self._sentence = self._parsed.sentence
        self._text = encodable(self._sentence.typed_text)
        self._by_verb = {word: event for event in events for word in _verb_words(event)}
        self._doers = {e.frame.predicate: doer_of(self._parsed, self._rules, e) for e in events}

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
        # The "re-" of "re-elected" is a piece of its own, and gets no space after it.
        is_unbroken = all(one.end == two.start for one, two in pairwise(verb))
        row["predicate"] = self._words([Argument("V", *extent(verb))] if is_unbroken else verb)
        row["lemma"] = self._lemma(event)
        row["roleset"], row["pos"] = frame.roleset, frame.pos
        row["predicate_start"], row["predicate_end"] = self._characters(extent(verb))
        row["language"] = document.language or rules.code
        row["negated"] = rules.is_negated(parsed, frame)
        if modals := [one for one in event.participants if one.column == "modal"]:
            row["modal"] = SEPARATOR.join(rules.modal(self._words(one.pieces)) for one in modals)
        row["stance"], row["happened"] = stance_cells(frame, row["negated"])
        row["subject_role"] = self._doer(event).column
        row["according_to"] = self._source(frame)
        return row

    def _doer(self, event: Event) -> Doer:
        return self._doers[event.frame.predicate]

    def _source(self, frame: Frame) -> str | None:
        """The claim's, or the speaker of a quotation if only another sentence names them."""
        forms, index = self._passage.forms, self._index
        if frame.source is not None:
            return forms.at(index, frame.source).short
        speaker = forms.speaker_of(index, frame.predicate) if frame.claim else None
        return forms.at(*speaker).short if speaker and speaker.sentence != index else None

    def _party(self, participant: Participant) -> _Party:
        """Where a model gives no short form, an argument counts as it was typed."""
        short, kind = self._entity(participant)
        entity = Entity(encodable(short) if short else self._words(participant.pieces), kind)
        return _Party(entity, participant.main_span(self._parsed))

    def _who(self, event: Event) -> _Party:
        column, word, is_shown, _ = self._doer(event)
        if column is not None and is_shown and word is None:
            return self._party(event.numbered[column])
        if word is None:
            return _Party()
        short, kind = self._passage.forms.at(self._index, word)
        return _Party(Entity(short and encodable(short), kind), self._parsed.compound(word))

    def _others(self, event: Event) -> tuple[_Party, _Party, int | None]:
        """Whom, whom else, and the verb of the first clause among the numbered arguments."""
        subject, numbered = self._doer(event).column, event.numbered
        heads = {name: clause_head(self._parsed, numbered[name]) for name in sorted(numbered)}
        things = [name for name, head in heads.items() if head is None]
        whom, whom_else = (
            self._party(numbered[name]) if name else _Party()
            for name in parties(subject, things)[1:]
        )
        clauses = (head for name, head in heads.items() if head is not None and name != subject)
        return whom, whom_else, next(clauses, None)

    def _what(self, verb: int) -> str:
        """A clause as its verb and its short object, after "not" if its own words deny it."""
        if (event := self._by_verb.get(verb)) is None:
            return encodable(self._rules.verb_lemma(self._parsed, verb))
        action = (self._lemma(event) or self._parsed.lower[verb]).replace("_", " ")
        negation = self._rules.not_word if self._rules.is_negated(self._parsed, event.frame) else ""
        # Each part of a list is counted by itself, so each has the verb.
        objects = (self._others(event)[0].entity.short or "").split(SEPARATOR)
        return SEPARATOR.join(" ".join(filter(None, (negation, action, one))) for one in objects)

    def score(self, event: Event) -> float:
        """The least probability among all that the event's row claims."""
        scores = [one.score for one in event.participants]
        if (claim := event.frame.claim) is not None:
            scores += claim.stance_score, claim.source_score, self._doer(event).score
        return round(min(scores), 4)

    @cached_property
    def _sums(self) -> Sums:
        return Sums(self._parsed)

    def event(self, event: Event, row: Row) -> Row:
        """Fills the rest of the `shared` row."""
        others = []
        for one in event.participants:
            if one.column in _OWN_COLUMNS:
                text, before = self._words(one.pieces), row[one.column]
                row[one.column] = text if before is None else before + SEPARATOR + text
            elif one.column != "modal":
                others.append(f"{one.column}: {self._words(one.pieces)}")
        for column, one in event.numbered.items():
            short = self._entity(one).short
            row[f"{column}_meaning"] = one.pieces[0].meaning
            row[f"{column}_short"] = short and encodable(short)
        whom, whom_else, clause = self._others(event)
        for name, (entity, words) in ("who", self._who(event)), ("whom", whom):
            row[name], row[f"{name}_kind"] = entity
            if words is not None:
                row[f"{name}_start"], row[f"{name}_end"] = self._characters(words)
        row["whom_else"] = whom_else.entity.short
        row["what"] = None if clause is None else self._what(clause)
        row["action"] = row["lemma"] or row["predicate"].lower()
        row["other"], row["gloss"] = SEPARATOR.join(others) or None, event.frame.gloss
        row["score"], row["is_action"] = self.score(event), is_action(row)
        frame = event.frame
        self._place(
            row, extent(frame.verb) if frame.verb else Span(frame.predicate, frame.predicate + 1)
        )
        if self._rules.is_fully_read:
            if row["time"]:
                texts = [self._words(p.pieces) for p in event.participants if p.column == "time"]
                row["time_iso"] = time_of(self._passage, self._index, event, texts)
            if found := self._sums.of(event):
                row["money"], row["currency"] = found
        return row

    def arguments(self, event: Event, shared: Row) -> list[Row]:
        """A doer that only the claim gives has a row too, with the role `doer`."""
        participants, doer = event.participants, self._doer(event)
        if doer.column is None and doer.word is not None:
            named = (a for f in self._sentence.frames for a in f.arguments if a.head == doer.word)
            apart = (a.span for a in named if not a.span.covers(event.frame.predicate))
            words = min(
                apart, default=self._parsed.compound(doer.word), key=lambda s: s.end - s.start
            )
            piece = Argument(_DOER, *words, score=doer.score, head=doer.word)
            participants = [Participant(_DOER, _DOER, [piece]), *participants]
            shared = shared | {"subject_role": _DOER}
        return [self._argument(one, shared) for one in participants]

    def _argument(self, participant: Participant, shared: Row) -> Row:
        row, first, words = dict(shared), participant.pieces[0], extent(participant.pieces)
        row["score"], row["role"] = round(participant.score, 4), participant.role
        row["text"] = self._words(participant.pieces)
        row["meaning"], row["verbnet"] = first.meaning, first.verbnet
        row["start"], row["end"] = self._characters(words)
        short, row["kind"] = self._entity(participant)
        row["short"] = short and encodable(short)
        self._place(row, words)
        return row


def _verb_words(event: Event) -> set[int]:
    """The predicate, and the light verb before it."""
    return {event.frame.predicate, *(piece.start for piece in event.frame.verb[:1])}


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
        return {fold(alias): name for alias, name in self.aliases}

    def kept_name(self, name: str) -> str:
        """The column for a kept one, which must not be taken for one of ours."""
        return f"kept_{name}" if name.lower() in map(str.lower, self.columns) else name

    def _has_a_row(self, making: _SentenceRows, event: Event) -> bool:
        if self.only and event.frame.pos not in self.only:
            return False
        if not self.min_score:
            return True
        if self.rows == "events":
            return making.score(event) >= self.min_score
        return any(round(one.score, 4) >= self.min_score for one in event.participants)

    def by_event(self, passage: Passage, index: int) -> list[tuple[Event, Row]]:
        """Every row has every column, with ``None`` for what is absent."""
        every = events_of(passage.sentences[index], passage.rules)
        making, found = _SentenceRows(passage, index, every), []
        events = [event for event in every if self._has_a_row(making, event)]
        keys = [*map(making.key, events)]
        for event, key, parent in zip(events, keys, _parents(events), strict=True):
            row = making.shared(event, _EMPTY_ROWS[self.rows])
            row["event_id"], row["parent_id"] = key, None if parent is None else keys[parent]
            if self.rows == "events":
                found.append((event, making.event(event, row)))
            else:
                made = making.arguments(event, row)
                found += ((event, one) for one in made if one["score"] >= self.min_score)
        return found

    def __call__(self, passage: Passage, index: int = 0) -> list[Row]:
        return [row for _, row in self.by_event(passage, index)]
