"""From lines with their places on pages to paragraphs in reading order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import NamedTuple

from lsgn_srl.language.blocks import BULLETS, CLOSED, MARKER

_PAGE_NUMBER = re.compile(r"\W*(page\s*)?(\d+|[ivx]+)(\s*(of|/)\s*\d+)?\W*", re.I)
# These count in heights of a line.
_MARGIN_GAP, _INDENT = 1.6, 0.7
# Sizes that differ by more than this share are different type.
_SAME_SIZE = 0.08
# Lines that lie this many times the usual distance apart are different paragraphs.
_PARAGRAPH_GAP = 1.25
_MARGIN_ROWS = 3
_FEWEST_COLUMN_LINES = 3


class PlacedLine(NamedTuple):
    """In points from the page's lower left corner."""

    text: str
    left: float
    right: float
    bottom: float
    height: float


#: Lines, each with its page's number.
Paragraph = list[tuple[int, PlacedLine]]


def _in_margins(lines: Sequence[PlacedLine]) -> set[PlacedLine]:
    """The first and the last few rows, where a gap sets them off from the rest."""
    found: set[PlacedLine] = set()
    upward = sorted(lines, key=lambda line: line.bottom)
    for ordered in upward, upward[::-1]:
        for count, (one, two) in enumerate(pairwise(ordered[: 2 * _MARGIN_ROWS]), 1):
            if abs(one.bottom - two.bottom) > _MARGIN_GAP * min(one.height, two.height):
                found.update(ordered[:count])
    return found


def _without_running_lines(pages: Sequence[list[PlacedLine]]) -> list[list[PlacedLine]]:
    """Those are page numbers, and short lines in the margins that recur at the same height."""

    def mark(line: PlacedLine) -> tuple[str, int]:
        return re.sub(r"\d+", "0", line.text), round(line.bottom / line.height)

    margins = [_in_margins(lines) for lines in pages]
    counts = Counter(found for lines in margins for found in set(map(mark, lines)))
    fewest = 2 if len(pages) < 6 else 3

    def is_running(line: PlacedLine) -> bool:
        return counts[mark(line)] >= fewest or bool(_PAGE_NUMBER.fullmatch(line.text))

    return [
        [line for line in lines if not (line in margin and is_running(line))]
        for lines, margin in zip(pages, margins, strict=True)
    ]


def _side(line: PlacedLine, gutter: float) -> int:
    """-1 on its left, 1 on its right, and 0 across it."""
    return -1 if line.right < gutter else 1 if line.left >= gutter else 0


def _gutter(lines: Sequence[PlacedLine]) -> float | None:
    """Where a second column of prose starts, if there is one."""
    prose = [line for line in lines if line.text.count(" ") >= 2]
    for edge, _ in Counter(int(line.left) for line in prose).most_common(4):
        sides = Counter(_side(line, edge - 1) for line in prose)
        if min(sides[-1], sides[1]) >= max(_FEWEST_COLUMN_LINES, sides[0] / 2):
            return edge - 1
    return None


def _in_reading_order(lines: list[PlacedLine]) -> list[PlacedLine]:
    """Most programs draw a page in that order. If one did not, its columns are sorted."""
    if (gutter := _gutter(lines)) is None:
        return lines
    sides = [side for side, _ in groupby(_side(line, gutter) for line in lines)]
    returns = sum(pair == (1, -1) for pair in pairwise(sides))
    if returns < _FEWEST_COLUMN_LINES and sides.index(-1) < sides.index(1):
        return lines
    ordered, downward = [], sorted(lines, key=lambda line: -line.bottom)
    for is_across, group in groupby(downward, lambda line: not _side(line, gutter)):
        band = list(group)
        for side in (0,) if is_across else (-1, 1):
            column = [line for line in band if _side(line, gutter) == side]
            ordered += column if is_across else _in_reading_order(column)
    return ordered


def _is_same_type(one: float, two: float) -> bool:
    return abs(one - two) <= _SAME_SIZE * max(one, two)


def _goes_on(paragraph: Paragraph, page: int, line: PlacedLine, spacing: float) -> bool:
    """Whether a line belongs to the paragraph. ``spacing`` is the usual, in heights of a line."""
    (_, first), (last_page, last) = paragraph[0], paragraph[-1]
    is_closed, starts_small = bool(CLOSED.search(last.text)), line.text[0].islower()
    if MARKER.match(line.text) and (
        line.text[0] in BULLETS or is_closed or MARKER.match(first.text)
    ):
        return False
    if not is_closed and (starts_small or last.text[-1] in "-,"):
        return True
    if not _is_same_type(last.height, line.height):
        return False
    drop = (last.bottom - line.bottom) / line.height
    if page == last_page and abs(drop) < 0.5:  # The next cell, or what follows a footnote's mark.
        return line.left - last.right < _INDENT * line.height
    if page == last_page and drop > _PARAGRAPH_GAP * spacing:
        return False
    # A line that stops where the next word had room to spare was ended on purpose.
    width = line.right - line.left
    next_word = width * (1 + len(line.text.split()[0])) / len(line.text)
    return last.right - last.left + next_word > 0.8 * width


def paragraphs(pages: Sequence[list[PlacedLine]]) -> Iterator[Paragraph]:
    """Notes in small type wait for the end of a paragraph that runs on to the next page."""
    ordered = [_in_reading_order(lines) for lines in _without_running_lines(pages)]
    every = [(page, line) for page, lines in enumerate(ordered, 1) for line in lines]
    drops = [(one.bottom - two.bottom) / two.height for (_, one), (_, two) in pairwise(every)]
    spacing = median([drop for drop in drops if 0.5 < drop < 3] or [1])
    body_height = median([line.height for _, line in every] or [1])

    current: Paragraph = []
    notes: list[Paragraph] = []
    for page, line in every:
        is_note = bool(current) and line.height < (1 - _SAME_SIZE) * min(
            body_height, current[-1][1].height
        )
        if is_note and (notes or abs(current[-1][1].bottom - line.bottom) > line.height):
            if notes and _goes_on(notes[-1], page, line, spacing):
                notes[-1].append((page, line))
            else:
                notes.append([(page, line)])
        elif current and _goes_on(current, page, line, spacing):
            current.append((page, line))
        else:
            yield from filter(None, [current, *notes])
            current, notes = [(page, line)], []
    yield from filter(None, [current, *notes])
