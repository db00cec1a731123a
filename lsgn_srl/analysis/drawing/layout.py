"""What the terminal and the page both draw: each frame as its own line of the sentence.

So frames never overlap on screen. Spans that nest within one frame go on a further line.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lsgn_srl.scoring.alignment import paired_frames
from lsgn_srl.scoring.official import CORRECT, judge
from lsgn_srl.structures import Argument, Frame, Sentence, Span, roles

_CONTEXT = 4
#: The two sides of a comparison.
AGAINST_GOLD = ("gold", "predicted")
TWO_SYSTEMS = ("first", "second")
_VERDICTS = {"gold": "missed", "predicted": "excess", "first": "differs", "second": "differs"}


class Segment(NamedTuple):
    """A run of words. ``kind`` picks its colour, and ``verdict`` says how it is wrong."""

    text: str
    role: str = ""
    kind: str = ""
    verdict: str = ""
    meaning: str = ""


class Row(NamedTuple):
    #: A side of the comparison, or nothing where there is no comparison.
    side: str
    lines: list[list[Segment]]


class FrameView(NamedTuple):
    title: str
    rows: list[Row]
    gloss: str = ""

    @property
    def meanings(self) -> dict[str, str]:
        """What the frame's roles stand for, where that is known."""
        segments = (segment for row in self.rows for line in row.lines for segment in line)
        return {segment.role: segment.meaning for segment in segments if segment.meaning}


class SentenceView(NamedTuple):
    number: int | None
    text: str
    frames: list[FrameView]
    differs: bool = False


def _kind(role: str) -> str:
    """The pieces of a discontinuous argument, and a reference to it, share its colour."""
    base = roles.continued(role) or roles.referred(role) or role
    if roles.is_core(base):
        return f"core{base[-1]}" if base[-1] in "012" else "core"
    return "verb" if roles.is_verb(base) else "modifier"


def _lanes(pieces: Sequence[Argument]) -> list[list[Argument]]:
    lanes: list[list[Argument]] = [[]]
    for piece in pieces:
        free = next((lane for lane in lanes if not lane or lane[-1].end <= piece.start), None)
        if free is None:
            lanes.append(free := [])
        free.append(piece)
    return lanes


def _gap(sentence: Sentence, start: int, end: int) -> Segment:
    """Words outside the frame. The whole sentence stands above, so a long run keeps its ends."""
    if end - start <= 3 * _CONTEXT:
        return Segment(sentence.text_of(Span(start, end)))
    after = sentence.text_of(Span(start, start + _CONTEXT)) if start else ""
    before = sentence.text_of(Span(end - _CONTEXT, end)) if end < len(sentence) else ""
    return Segment(f"{after} … {before}".strip())


def _segments(
    sentence: Sentence, lane: Sequence[Argument], wrong: set[Span], verdict: str
) -> Iterator[Segment]:
    done = 0
    for piece in lane:
        if done < piece.start:
            yield _gap(sentence, done, piece.start)
        is_wrong = piece.span in wrong and not roles.is_verb(piece.role)
        text, kind = sentence.text_of(piece), _kind(piece.role)
        yield Segment(text, piece.role, kind, verdict * is_wrong, piece.meaning or "")
        done = piece.end
    if done < len(sentence):
        yield _gap(sentence, done, len(sentence))


def _row(sentence: Sentence, frame: Frame | None, side: str, wrong: set[Span]) -> Row:
    if frame is None:
        return Row(side, [])
    pieces = frame.pieces
    if not any(piece.span.covers(frame.predicate) for piece in pieces):
        pieces = Frame.from_pieces(0, pieces + Frame.bare(frame.predicate).verb).pieces
    verdict = _VERDICTS.get(side, "")
    return Row(side, [list(_segments(sentence, lane, wrong, verdict)) for lane in _lanes(pieces)])


def _title(sentence: Sentence, frame: Frame) -> str:
    return frame.roleset or sentence.words[frame.predicate]


def view(sentence: Sentence, number: int | None = None) -> SentenceView:
    frames = [
        FrameView(_title(sentence, f), [_row(sentence, f, "", set())], f.gloss or "")
        for f in sentence.frames
    ]
    return SentenceView(number, sentence.typed_text, frames)


def compare(
    gold: Sentence,
    predicted: Sentence,
    number: int | None = None,
    sides: tuple[str, str] = AGAINST_GOLD,
) -> SentenceView:
    """Spans are marked by the official metric, so one wrong piece spoils its whole argument."""
    frames, differs = [], False
    for one, two in paired_frames(gold.frames, predicted.frames):
        errors = [(arg, verdict) for arg, verdict in judge(one, two) if verdict is not CORRECT]
        missed = {span for arg, verdict in errors if verdict.missed for span in arg.spans}
        excess = {span for arg, verdict in errors if verdict.excess for span in arg.spans}
        frame = one or two
        assert frame is not None
        rows = [_row(gold, one, sides[0], missed), _row(gold, two, sides[1], excess)]
        frames.append(FrameView(_title(gold, frame), rows, frame.gloss or ""))
        differs = differs or bool(errors) or not (one and two)
    return SentenceView(number, gold.typed_text, frames, differs)
