"""Asking PDFium where a page's lines lie. It is asked of single letters only in odd lines."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from lsgn_srl.extraction.documents.note_marks import raised
from lsgn_srl.extraction.documents.pdf.placed import NUMBER, PlacedLine
from lsgn_srl.language.blocks import MARKER
from lsgn_srl.structures.document import SetAside

# PDFium writes this for a hyphen at a line's end, in place of the hyphen and the line break.
_HYPHEN = "\ufffe"
_LINE = re.compile(rf"[^\s{_HYPHEN}][^\r\n{_HYPHEN}]*{_HYPHEN}?")
_WORD = re.compile(r"\S+")
_SIGN = re.compile("[0-9*†‡]")
_MAYBE_RAISED = re.compile(r"(?<=\S) ?(\d{1,3}(?:[,–-] ?\d{1,3})*|[*†‡]+)(?![\d.,]\d)(?![a-z])")
_OPENING_MARK = re.compile(r"\d{1,3} ?(?=[A-Z][a-z ])")
# In heights of a line. A wide gap parts columns or cells, as do narrow ones that align.
_WIDE_GAP, _NARROW_GAP = 1.3, 0.45
_ALIGNED_ROWS = 3
_SLANTED = -1


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def turned(self, quarters: int) -> "Box":
        """Clockwise, about the origin."""
        return (
            Box(self.bottom, -self.right, self.top, -self.left).turned(quarters - 1)
            if quarters
            else self
        )


class _Cut(NamedTuple):
    """Between two words of a line."""

    end: int
    start: int
    left: int
    is_sure: bool


def _halves(match: re.Match[str]) -> str:
    high, low = divmod(ord(match[0]) - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


class PageText:
    def __init__(self, page: Any, set_aside: list[SetAside]) -> None:
        import pypdfium2.raw

        self._raw, self._set_aside = pypdfium2.raw, set_aside
        self._matrix, self._rectangle = pypdfium2.raw.FS_MATRIX(), pypdfium2.raw.FS_RECTF()
        self._load(page)
        samples = [
            m.start() for m in _LINE.finditer(self._text) for _ in range(1 + len(m[0]) // 20)
        ]
        turns = Counter(map(self._turn, samples[:: 1 + len(samples) // 9]))
        #: How many quarters most of the text is turned by, against the clock.
        self.quarters = max(turns.keys() - {_SLANTED}, key=turns.__getitem__, default=0)
        # PDFium finds lines as the page is shown, so it is shown with its text upright.
        if page.get_rotation() != 90 * self.quarters:
            page.set_rotation(90 * self.quarters)
            self._load(page)

    def _load(self, page: Any) -> None:
        self._page = page.get_textpage()
        self._handle = self._page.raw
        # PDFium counts in UTF-16, so a pair of surrogates stays two characters for now.
        self._text = re.sub("[\U00010000-\U0010ffff]", _halves, self._page.get_text_range())
        self._has_every_character = len(self._text) == self._page.count_chars()

    def _character(self, index: int) -> int:
        if self._has_every_character:
            return index
        return max(0, self._raw.FPDFText_GetCharIndexFromTextIndex(self._handle, index))

    def _turn(self, index: int) -> int:
        self._raw.FPDFText_GetMatrix(self._handle, self._character(index), self._matrix)
        quarters = math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)
        return round(quarters) % 4 if abs(quarters - round(quarters)) < 0.08 else _SLANTED

    def _box(self, index: int) -> Box:
        """As high as the font and not as the letter."""
        found = self._rectangle
        self._raw.FPDFText_GetLooseCharBox(
            self._handle, self._character(index), ctypes.byref(found)
        )
        box = Box(found.left, found.bottom, found.right, found.top)
        return box.turned(self.quarters) if self.quarters else box

    def _plain(self, text: str) -> str:
        return (
            text.replace(_HYPHEN, "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        )

    def _is_raised(self, before: int, index: int) -> bool:
        base, own = self._box(before), self._box(index)
        return own.height < 0.9 * base.height and own.bottom > base.bottom + 0.2 * base.height

    def _without_marks(self, start: int, end: int) -> str:
        text, done = "", start
        has_signs = _SIGN.search(self._text, start, end)
        for match in _MAYBE_RAISED.finditer(self._text, start + 1, end) if has_signs else ():
            if self._is_raised(match.start() - 1, match.start(1)):
                text += self._text[done : match.start()]
                kept = raised(text, match[1], self._set_aside)
                text += kept or " " * self._text[match.end() : match.end() + 1].isalpha()
                done = match.end()
        return self._plain(text + self._text[done:end])

    def _line(self, start: int, end: int, is_cell: bool) -> PlacedLine:
        mark = _OPENING_MARK.match(self._text, start, end)
        if mark and self._is_raised(mark.end(), start):  # A footnote opens.
            self._set_aside.append(SetAside("footnote mark", mark[0].strip()))
            return self._line(mark.end(), end, is_cell)._replace(has_bullet=True)
        first, middle, last = map(self._box, (start, (start + end - 1) // 2, end - 1))
        # The tallest is not a footnote's mark or a space.
        usual = sorted([first, middle, last], key=lambda box: box.height)[1]
        sides = min(first.left, last.left), max(first.right, last.right)
        return PlacedLine(
            self._without_marks(start, end),
            *sides,
            usual.bottom,
            max(usual.height, 1),
            is_cell=is_cell,
        )

    def _runs(self, start: int, end: int) -> list[Box]:
        """The pieces in which a line was drawn, if there are several."""
        first = self._character(start)
        count = self._page.count_rects(first, max(1, self._character(end - 1) - first + 1))
        return (
            [Box(*self._page.get_rect(n)).turned(self.quarters) for n in range(count)]
            if count > 1
            else []
        )

    def _cuts(self, start: int, end: int, runs: list[Box]) -> Iterator[_Cut]:
        """A page that is drawn row by row has lines that run across its columns."""
        if not runs and not self._text[start].isdecimal():
            return
        words = _WORD.finditer(self._text, start, end)
        tallest = max((run.height for run in runs), default=0)
        has_gap = any(two.left - one.right > _NARROW_GAP * tallest for one, two in pairwise(runs))
        for number, (one, two) in enumerate(pairwise(words)):
            is_number = not number and NUMBER.fullmatch(one[0])
            is_capital = not number and len(one[0]) == 1 and runs
            if not (has_gap or is_number or is_capital):
                return
            before, after = self._box(one.end() - 1), self._box(two.start())
            gap = (after.left - before.right) / max(1, min(before.height, after.height))
            is_marker = not number and MARKER.match(self._text, start, end)
            if is_capital and before.height > 1.8 * after.height:
                yield _Cut(one.end(), two.start(), round(after.left), True)
            elif gap > _NARROW_GAP and not is_marker:
                yield _Cut(
                    one.end(), two.start(), round(after.left), gap > _WIDE_GAP or bool(is_number)
                )

    def _upright(
        self, start: int, end: int, runs: list[Box], others: list[str]
    ) -> list[tuple[int, int]]:
        """The parts of a line that run as the page does."""
        heights = [run.height for run in runs]
        is_even = not runs or max(heights) < 3 * sorted(heights)[(len(heights) - 1) // 2]
        if (
            is_even
            and self._turn(start) == self.quarters
            and (not runs or self._turn(end - 1) == self.quarters)
        ):
            return [(start, end)]
        spans = []
        for turn, group in groupby(
            (i for i in range(start, end) if not self._text[i].isspace()), self._turn
        ):
            letters = list(group)
            text = self._plain(self._text[letters[0] : letters[-1] + 1])
            if turn == self.quarters:
                spans.append((letters[0], letters[-1] + 1))
            elif turn == _SLANTED:
                self._set_aside.append(SetAside("watermark", text))
            else:
                others.append(text)
        return spans

    def lines(self) -> list[PlacedLine]:
        """Text that stands sideways comes last, as one block."""
        sideways: list[str] = []
        rows = []
        for match in _LINE.finditer(self._text):
            whole = match.start(), match.start() + len(match[0].rstrip())
            runs = self._runs(*whole)
            for span in self._upright(*whole, runs, sideways):
                rows.append(
                    (span, list(self._cuts(*span, runs if span == whole else self._runs(*span))))
                )
        lines = []
        for number, ((start, end), cuts) in enumerate(rows):
            near = (
                [
                    cut
                    for _, own in rows[max(0, number - _ALIGNED_ROWS) : number + _ALIGNED_ROWS + 1]
                    for cut in own
                ]
                if cuts
                else []
            )
            is_cell = False
            for cut in cuts:
                aligned = [other for other in near if abs(other.left - cut.left) <= 1]
                if (
                    cut.is_sure
                    or len(aligned) >= _ALIGNED_ROWS
                    and len(cuts) <= (end - start) // 8
                    or any(o.is_sure for o in aligned)
                ):
                    lines.append(self._line(start, cut.end, is_cell))
                    start, is_cell = cut.start, True
            lines.append(self._line(start, end, is_cell))
        if sideways and lines:
            # As small type, it waits like a footnote for the paragraph to end.
            lines.append(
                PlacedLine(" ".join(sideways), 0, 0, lines[-1].bottom - 2, 1, is_whole=True)
            )
        return lines
