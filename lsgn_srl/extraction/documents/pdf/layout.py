"""From lines with their places on pages to paragraphs in reading order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from lsgn_srl.extraction.documents.pdf.placed import PlacedLine
from lsgn_srl.language.blocks import BULLETS, CLOSED

# Sizes that differ by more than this share are different type.
_SAME_SIZE = 0.08
# Lines that lie this many times the usual distance apart are different paragraphs.
_PARAGRAPH_GAP = 1.25
_FEWEST_COLUMN_LINES = 3
# The lines of a column of prose have this many words, and the cells of a table mostly fewer.
_COLUMN_WORDS = 5

#: Lines, each with its page's number.
Paragraph = list[tuple[int, PlacedLine]]


def _side(line: PlacedLine, gutter: float) -> int:
    """-1 on its left, 1 on its right, and 0 across it."""
    return -1 if line.right < gutter else 1 if line.left >= gutter else 0


def _is_prose(column: Sequence[PlacedLine]) -> bool:
    """Its lines are long, or its sentences end in the middle of one."""
    is_long = median(len(line.text.split()) for line in column) > _COLUMN_WORDS
    return is_long or any(re.search(r"[a-z][.,] |-$", line.text) for line in column)


def _gutter(lines: Sequence[PlacedLine]) -> float | None:
    """Where a second column of prose starts, if there is one."""
    prose = [line for line in lines if line.text.count(" ") >= 2 and not line.is_whole]
    for edge, _ in Counter(int(line.left) for line in prose).most_common(4):
        sides = Counter(_side(line, edge - 1) for line in prose)
        columns = ([line for line in prose if _side(line, edge - 1) == side] for side in (-1, 1))
        if min(sides[-1], sides[1]) >= max(_FEWEST_COLUMN_LINES, sides[0] / 2) and all(
            map(_is_prose, columns)
        ):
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
    if line.is_whole or last.is_whole or line.has_bullet:
        return False
    if line.opens_an_item and (line.text[0] in BULLETS or is_closed or first.opens_an_item):
        return False
    drop = (last.bottom - line.bottom) / line.height
    if page == last_page and abs(drop) < 0.5:  # The next cell.
        return False
    is_apart = line.right < last.left or line.left > last.right
    if (
        page == last_page
        and drop > 0
        and is_apart
        and (last.is_cell or last.left - line.right > line.height)
    ):  # The next row.
        return False
    if not is_closed and (starts_small or last.text[-1] in "-,"):
        return True
    if not _is_same_type(last.height, line.height):
        return False
    if page == last_page and drop > _PARAGRAPH_GAP * spacing:
        return False
    # A line that stops where the next word had room to spare was ended on purpose.
    width = line.right - line.left
    next_word = width * (1 + len(line.text.split()[0])) / len(line.text)
    return last.right - last.left + next_word > 0.8 * width


def paragraphs(pages: Sequence[list[PlacedLine]]) -> Iterator[Paragraph]:
    """Notes in small type wait for the end of a paragraph that runs on to the next page."""
    ordered = [_in_reading_order(lines) for lines in pages]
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
