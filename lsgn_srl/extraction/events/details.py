"""An event's date and its sum of money. Each is right or empty."""

from collections.abc import Sequence
from datetime import date

from lsgn_srl.extraction.events.participants import Event, Participant
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.language.english import clauses, dates, money
from lsgn_srl.language.english.money import Money, Sum
from lsgn_srl.language.parsed import NOUNS, Parsed
from lsgn_srl.structures import Span
from lsgn_srl.structures.stance import INTENDED

# A year that the text names holds for this many sentences.
_YEAR_REACH = 8


def _has_moved(passage: Passage, index: int) -> bool:
    """Whether the last year that the text has named is not the document's own."""
    written = passage.document.date
    for earlier in range(index, index - _YEAR_REACH, -1):
        parsed = passage.sentences.get(earlier)
        if parsed and (years := dates.years_in(parsed.sentence.typed_text)):
            return years[-1] != (written.year if isinstance(written, date) else written)
    return False


def time_of(passage: Passage, index: int, event: Event, texts: Sequence[str]) -> str | None:
    """Several expressions must agree, as "on Monday" and "in March 2021" can."""
    parsed = passage.sentences[index]
    is_past = passage.rules.is_past(parsed, event.frame)
    direction = -1 if is_past else 0
    if event.frame.stance == INTENDED:
        direction = int(clauses.is_still_to_come(parsed, event.frame.predicate))
    # What a quotation calls "yesterday" is counted from when it was said.
    is_quoted = parsed.quotation(event.frame.predicate) is not None
    written = None if is_quoted else passage.document.date
    if written is not None and _has_moved(passage, index):
        direction = 0  # Then a bare month or weekday is not the nearest one.
    found = {dates.iso_time(text, written, direction) for text in texts}
    known = sorted(filter(None, found), key=len)
    return known[-1] if known and all(known[-1].startswith(one) for one in known) else None


class Sums:
    """Those of one sentence, each with the words that it covers."""

    def __init__(self, parsed: Parsed) -> None:
        self._parsed, offsets = parsed, parsed.sentence.offsets or ()
        self._found: dict[Span, Sum] = {}
        for one in money.sums(parsed.sentence.typed_text):
            place = Span(offsets[0].start + one.start, offsets[0].start + one.end)
            words = [word for word, offset in enumerate(offsets) if offset.overlaps(place)]
            self._found[Span(words[0], words[-1] + 1)] = one

    def _is_the_argument(self, words: Span, participant: Participant) -> bool:
        """Whether a sum is what the argument names, or that thing's own price.

        Not so the "$42 million" of "in a $42 million ballroom", or a sum within a clause.
        """
        parsed = self._parsed
        piece = next(piece for piece in participant.pieces if piece.span.covers(words.start))
        before = parsed.lower[piece.start : words.start]
        is_attribute = words.end < piece.end and parsed.tags[words.end] in (*NOUNS, "ADJ")
        is_clause = any(
            frame.pos == "verb"
            and piece.span.covers(frame.predicate)
            and frame.predicate >= words.end
            and parsed.dependents(frame.predicate, "nsubj")
            and parsed.relations[frame.predicate] != "acl"
            for frame in parsed.sentence.frames
        )
        if is_clause or not money.only_introduces(before):
            return False
        if is_attribute and parsed.word_at(words.end) != "last":
            is_direct = parsed.tags[piece.start] != "ADP" and participant.column.startswith("ARG")
            return is_direct or parsed.word_at(words.end) in money.PAYMENTS
        return True

    def _has_a_second(self, own: Span) -> bool:
        """As in "paid $5 in June, and $7 in July", where the roles can miss the later one."""
        verbs = [f.predicate for f in self._parsed.sentence.frames if f.pos == "verb"]
        for words in (words for words in self._found if words.start >= own.end):
            between = self._parsed.lower[own.end : words.start]
            is_joined = (
                money.only_introduces(between[between.index("and") + 1 :])
                if "and" in between
                else False
            )
            if is_joined and not any(own.end <= verb < words.start for verb in verbs):
                return True
        return False

    def of(self, event: Event) -> Money | None:
        """The one sum among the arguments."""
        if not self._found:
            return None
        own = {
            words: one.money
            for words, one in self._found.items()
            for participant in event.participants
            if participant.covers(words.start) and self._is_the_argument(words, participant)
        }
        if len(set(own.values())) != 1 or self._has_a_second(max(own)):
            return None
        return next(iter(own.values()))
