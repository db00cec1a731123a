"""Text with character offsets, as annotation tools export it. It is read but not written.

A record has its ``text``, and its frames in one of three ways:

- labelled spans, one of them ``V``, under ``spans``, ``entities``, ``label`` or ``labels``.
  Neighbouring records with the same text give further frames of it;
- such spans with ``relations``, each from a predicate's span to an argument's;
- ``arguments``, as ``[predicate's start, role, start, end]``.

``sentences`` may give the sentences as ``[start, end]``; otherwise the text is split.
"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from typing import Any

from lsgn_srl.formats.json_values import field, optional_field, records
from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.language.splitter import Splitter, sentence_at, sentence_starts
from lsgn_srl.structures import Argument, Frame, Sentence, Span, roles

SPAN_KEYS = ("spans", "entities", "label", "labels")
_VERB_LABELS = ("V", "VERB", "PRED", "PREDICATE")

#: Spans of characters, by the character at which their predicate starts.
Marks = dict[int, list[Argument]]


@cache
def _splitter() -> Splitter:
    return Splitter("en")


def _span(item: Any) -> Argument:
    if isinstance(item, list):
        start, end, label = field({"span": item}, "span", tuple[int, int, str])
    else:
        item = field({"span": item}, "span", dict)
        suffix = "_offset" if "start_offset" in item else ""
        start, end = field(item, "start" + suffix, int), field(item, "end" + suffix, int)
        labels = optional_field(item, "labels", list[str])
        label = labels[0] if labels else field(item, "label", str)
    return Argument(roles.VERB if label.upper() in _VERB_LABELS else label, start, end)


def _marks(record: dict[str, Any]) -> Marks:
    marks: Marks = defaultdict(list)
    if "arguments" in record:
        for predicate, role, start, end in field(
            record, "arguments", list[tuple[int, str, int, int]]
        ):
            marks[predicate].append(Argument(role, start, end))
        return marks
    items: list[Any] = next((field(record, key, list) for key in SPAN_KEYS if record.get(key)), [])
    spans = list(map(_span, items))
    verbs = sorted((span for span in spans if span.role == roles.VERB), key=lambda span: span.start)
    if relations := optional_field(record, "relations", list[dict]):
        by_id = {
            str(i.get("id")): s for i, s in zip(items, spans, strict=True) if isinstance(i, dict)
        }
        marks |= {verb.start: [verb] for verb in verbs}
        for relation in relations:
            source, target = (by_id.get(str(relation.get(key))) for key in ("from_id", "to_id"))
            if source is None or target is None:
                raise SrlError(
                    'a relation\'s "from_id" and "to_id" must each be the "id" of a span'
                )
            marks[source.start].append(replace(target, role=field(relation, "type", str)))
    elif len(verbs) == 1:
        marks[verbs[0].start] = spans
    elif spans:
        raise SrlError(
            f'{len(verbs)} spans are labelled V; give each its own record, or add "relations"'
        )
    return marks


def _words(text: str, marks: Marks) -> list[Span]:
    """The splitter's words, cut further wherever a labelled span starts or ends inside one."""
    ends = {end for spans in marks.values() for span in spans for end in span.span}
    cuts = sorted(ends | marks.keys())
    if cuts and not 0 <= cuts[0] <= cuts[-1] <= len(text):
        raise SrlError(f"an offset lies outside the text's {len(text)} characters")
    for cut in cuts:
        if cut < len(text) and unicodedata.combining(text[cut]):
            raise SrlError(
                f"the offset {cut} parts a letter from its accent; "
                "was the text's Unicode form changed after it was labelled?"
            )
    words = []
    for start, end in _splitter().words(text):
        inner = cuts[bisect_right(cuts, start) : bisect_left(cuts, end)]
        words += [Span(*pair) for pair in pairwise([start, *inner, end])]
    return words


def _frames(starts: Sequence[int], marks: Marks) -> list[Frame]:
    """In words, counted through the whole text."""
    frames = []
    for predicate, spans in sorted(marks.items()):
        pieces = [
            Argument(s.role, bisect_left(starts, s.start), bisect_left(starts, s.end))
            for s in spans
        ]
        index = bisect_left(starts, predicate)
        if index == len(starts) or any(piece.start >= piece.end for piece in pieces):
            raise SrlError(f"a span of the predicate at character {predicate} covers no word")
        if not any(piece.role == roles.VERB for piece in pieces):
            pieces += Frame.bare(index).verb
        frames.append(Frame.from_pieces(index, pieces))
    return frames


def _sentences(record: dict[str, Any], marks: Marks, origin: str) -> Iterator[Sentence]:
    text = record["text"]
    words = _words(text, marks)
    starts = [word.start for word in words]
    frames = _frames(starts, marks)
    given = optional_field(record, "sentences", list[tuple[int, int]])
    bounds = {bisect_left(starts, start) for start, _ in given or ()}
    bounds = bounds or set(sentence_starts(text, words, "en"))
    for frame in frames:  # No frame is cut in two.
        bounds -= {*range(frame.pieces[0].start + 1, max(piece.end for piece in frame.pieces))}
    for low, high in pairwise(sorted(bounds | {0, len(words)})):
        limits.TOKENS.check(high - low)
        own = tuple(
            Frame.from_pieces(
                f.predicate - low, (Argument(p.role, p.start - low, p.end - low) for p in f.pieces)
            )
            for f in frames
            if low <= f.predicate < high
        )
        yield replace(sentence_at(text, words[low:high]), frames=own, origin=origin)


def read(lines: Iterable[Line]) -> Iterator[Sentence]:
    for _, group in groupby(records(lines), lambda item: item[1].get("text")):
        members = list(group)
        marks: Marks = {}
        for line, record in members:
            with line.blamed():
                field(record, "text", str)
                marks |= _marks(record)
        line, record = members[0]
        with line.blamed():
            sentences = list(_sentences(record, marks, line.place))
        yield from sentences
