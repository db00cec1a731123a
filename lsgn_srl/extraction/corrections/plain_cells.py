"""A frame with the who, the whom, the what and the source that a person has put in its row.

The doer and the source are learned by the head `claims`. A row shows a doer only where the roles
agree with the claim, so the subject's argument moves with it.
"""

from collections.abc import Callable
from dataclasses import replace

from lsgn_srl.extraction.corrections.cells import Cells, key, nearest, places, word_at
from lsgn_srl.extraction.corrections.role_cells import with_arguments
from lsgn_srl.extraction.entities.short_forms import SEPARATOR
from lsgn_srl.extraction.events.event import NUMBERED
from lsgn_srl.extraction.events.participants import Event, column_of
from lsgn_srl.extraction.events.parties import clause_head
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures import Argument, Frame, Span
from lsgn_srl.structures.trees import head_of


class PlainCells:
    """Sets one row against the model's ``own``, which was made from the sentence alone.

    ``on_stranger`` is given each cell that cannot be learned: its words are not in the sentence,
    or they are the model's own, which the row only shortens otherwise.
    """

    def __init__(
        self,
        parsed: Parsed,
        event: Event | None,
        own: Cells,
        row: Cells,
        on_stranger: Callable[[str], None],
    ) -> None:
        self._parsed, self._event, self._own, self._row = parsed, event, own, row
        self._on_stranger = on_stranger

    def _is_edited(self, name: str) -> bool:
        """A row has the names that its document gave, of which its short forms keep a copy."""
        row = self._row
        if name not in row or key(row[name]) == key(self._own.get(name, "")):
            return False
        if not row[name]:
            return row.get("action") != ""  # A row that a person added leaves these empty.
        copies = (f"{role.lower()}_short" for role in NUMBERED)
        own = [copy for copy in copies if self._own.get(copy) == self._own.get(name)]
        return row[name] not in map(row.get, own if self._own.get(name) else ())

    def _words(self, name: str, predicate: int, own: Span | None) -> Span | None:
        """A cell's words. It has none if it only gives another name to the model's ``own``."""
        sentence, text = self._parsed.sentence, self._row[name].partition(SEPARATOR)[0]
        found = places(sentence, text)
        if not found and name != "what":  # A person's full name stands for their surname.
            found = places(sentence, text.split()[-1])
        start = None if "event_id" in self._row else word_at(sentence, self._row, name)
        if start is None and own and any(span.overlaps(own) for span in found):
            return None
        if (span := nearest(found, predicate, start)) is None:
            self._on_stranger(name)
        return span

    def _head(self, span: Span) -> int:
        return head_of(*span, self._parsed.tree) if self._parsed.has_tree else span.end - 1

    def _argument(self, frame: Frame, column: str, words: Span) -> Argument:
        """A cell has only a noun, and an argument has the noun's whole phrase."""
        parsed, head = self._parsed, self._head(words)
        known = [a.span for a in frame.arguments if a.head == head]
        phrases = [*known, parsed.noun_phrase(head)] if parsed.has_tree else known
        fitting = (span for span in phrases if span.start <= words.start and words.end <= span.end)
        span = next((span for span in fitting if not span.covers(frame.predicate)), words)
        return Argument(column, *span)

    def _own_word(self, word: int | None) -> Span | None:
        return None if word is None else Span(word, word + 1)

    def _with_who(self, frame: Frame) -> Frame:
        column, words = self._own.get("subject_role"), None
        if self._row["who"]:
            own = self._own_word(frame.doer) if self._own.get("who") else None
            if (words := self._words("who", frame.predicate, own)) is None:
                return frame
        doer = None if words is None else self._head(words)
        if doer == frame.doer and doer is not None and self._own.get("who"):
            self._on_stranger("who")
        subject = [a for a in frame.arguments if column_of(a.role) == column]
        # A doer that no argument held is only understood, and the claim alone can give it.
        needs_a_role = bool(column) or frame.claim is None or self._event is None
        if words is None and len(subject) < len(frame.arguments):
            frame = with_arguments(frame, {column or ""}, [])
        elif words and needs_a_role and not any(a.span.covers(self._head(words)) for a in subject):
            role = column or NUMBERED[0]
            frame = with_arguments(frame, {role}, [self._argument(frame, role, words)])
        return replace(frame, claim=frame.claim and frame.claim._replace(doer=doer))

    def _with_source(self, frame: Frame) -> Frame:
        source = None
        if self._row["according_to"]:
            words = self._words("according_to", frame.predicate, self._own_word(frame.source))
            if words is None:
                return frame
            source = self._head(words)
        return replace(frame, claim=frame.claim and frame.claim._replace(source=source))

    def _with_object(self, frame: Frame, name: str) -> Frame:
        """``what`` is the first numbered clause, and ``whom`` the first other argument."""
        numbered = self._event.numbered if self._event else {}
        subject = self._own.get("subject_role")
        others = [column for column in NUMBERED[1:] if column != subject]
        own = [
            column
            for column in others
            if column in numbered
            and (clause_head(self._parsed, numbered[column]) is None) == (name == "whom")
        ][:1]
        if not self._row[name]:
            return with_arguments(frame, set(own), [])
        span = numbered[own[0]].main_span(self._parsed) if own else None
        if (words := self._words(name, frame.predicate, span)) is None:
            return frame
        taken = {column_of(a.role) for a in frame.arguments if not a.span.overlaps(words)}
        column = [*own, *(column for column in others if column not in taken), others[-1]][0]
        new = self._argument(frame, column, words) if name == "whom" else Argument(column, *words)
        return with_arguments(frame, {column}, [new])

    def applied_to(self, frame: Frame) -> Frame:
        for name in "whom", "what":
            if self._is_edited(name):
                frame = self._with_object(frame, name)
        if self._is_edited("who"):
            frame = self._with_who(frame)
        if self._is_edited("according_to"):
            frame = self._with_source(frame)
        if frame.claim and self._is_edited("stance") and not self._row["stance"]:
            frame = replace(frame, claim=frame.claim._replace(stance=None), happened=None)
        return frame
