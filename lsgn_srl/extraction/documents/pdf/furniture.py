"""What typesetting adds to a page: running lines, numbers, loose marks and drop capitals."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from lsgn_srl.extraction.documents.pdf.placed import NUMBER, Page, PlacedLine
from lsgn_srl.language.english.lemmas import readings
from lsgn_srl.structures.document import SetAside

_PAGE_NUMBER = re.compile(r"\W*(page\s*)?(\d+|[ivx]+)(\s*(of|/)\s*\d+)?\W*", re.I)
_LOOSE_MARK = re.compile(r"\d{1,3}(,\d{1,3})*|[*†‡]+")
_CAPITAL = re.compile(r"[\"“‘']?[^\W\d_]")
# In heights of a line.
_MARGIN_GAP = 1.6
_MARGIN_ROWS = 3
# As shares of the page's height. Body text seldom comes nearer to the edge than the first.
_MARGIN, _WIDEST_MARGIN = 0.075, 0.2
_YEARS = range(1900, 2100)


def _set_off(lines: Sequence[PlacedLine]) -> set[PlacedLine]:
    """The first and the last few rows, where a gap sets them off from the rest."""
    found: set[PlacedLine] = set()
    upward = sorted(lines, key=lambda line: line.bottom)
    for ordered in upward, upward[::-1]:
        for count, (one, two) in enumerate(pairwise(ordered[: 2 * _MARGIN_ROWS]), 1):
            if abs(one.bottom - two.bottom) > _MARGIN_GAP * min(one.height, two.height):
                found.update(ordered[:count])
    return found


def _in_margins(page: Page, body_height: float) -> Iterator[PlacedLine]:
    """Further in, a line must also differ from prose: by small type, or by being no sentence."""
    for line in _set_off(page.lines):
        from_edge = min(line.bottom - page.bottom, page.top - line.bottom - line.height)
        share, size = from_edge / (page.top - page.bottom), line.height / body_height
        is_prose = line.text[-1] in ".!?" or line.text.count(" ") > 7
        if (
            line.is_whole
            or (line.opens_an_item and not _PAGE_NUMBER.fullmatch(line.text))
            or size > 1.3
        ):
            continue
        if (share < _MARGIN and (size < 0.95 or not is_prose or share < _MARGIN / 1.5)) or (
            share < _WIDEST_MARGIN and (size < 0.9 or not is_prose)
        ):
            yield line


def _marks(line: PlacedLine, page: int) -> Iterator[tuple[object, ...]]:
    """A line recurs at its height with the same words, but for one number that counts the pages."""
    row = round(line.bottom / line.height)
    yield row, line.text
    for number in re.finditer(r"\d{1,9}", line.text):
        if int(number[0]) not in _YEARS:
            yield row, line.text[: number.start()], int(number[0]) - page, line.text[number.end() :]


def without_running_lines(
    pages: Sequence[Page], set_aside: list[SetAside]
) -> list[list[PlacedLine]]:
    body_height = median([line.height for page in pages for line in page.lines] or [1])
    margins = [set(_in_margins(page, body_height)) for page in pages]
    counts = Counter(
        mark
        for n, lines in enumerate(margins)
        for mark in {m for line in lines for m in _marks(line, n)}
    )
    fewest, kept = 2 if len(pages) < 6 else 3, []
    for number, (page, margin) in enumerate(zip(pages, margins, strict=True)):
        numbers = {line for line in margin if _PAGE_NUMBER.fullmatch(line.text)}
        running = numbers | {
            line for line in margin if max(counts[m] for m in _marks(line, number)) >= fewest
        }
        if running.issuperset(page.lines):  # Then they are its body.
            running = numbers
        set_aside += (SetAside("running line", line.text) for line in page.lines if line in running)
        kept.append([line for line in page.lines if line not in running])
    return kept


def without_line_numbers(lines: list[PlacedLine], set_aside: list[SetAside]) -> list[PlacedLine]:
    """They count up evenly, and stand to one side of all the prose."""
    numbers = [
        line for line in lines if NUMBER.fullmatch(line.text) and int(line.text) not in _YEARS
    ]
    prose = [line for line in lines if line.text.count(" ") > 2]
    if len(numbers) < 3 or not prose:
        return lines
    left, right = median(line.left for line in prose), max(line.right for line in prose)
    beside = sorted(
        (n for n in numbers if n.right <= left or n.left >= right), key=lambda n: -n.bottom
    )
    steps = {int(two.text) - int(one.text) for one, two in pairwise(beside)}
    if len(beside) < 3 or len(steps) != 1 or not steps <= {1, 2, 3, 4, 5, 10}:
        return lines
    set_aside += (SetAside("line number", line.text) for line in beside)
    return [line for line in lines if line not in beside]


def _with_capital(capital: PlacedLine, line: PlacedLine) -> PlacedLine:
    """ "A" and "I" can be words of their own."""
    rest = re.split(r"\W", line.text)[0].lower()
    is_word = (
        capital.text[-1] in "AI"
        and readings(rest)
        and not readings(capital.text[-1].lower() + rest)
    )
    return line._replace(
        text=f"{capital.text}{' ' if is_word else ''}{line.text}", left=capital.left
    )


def mended(lines: list[PlacedLine], set_aside: list[SetAside]) -> list[PlacedLine]:
    """With each drop capital in its word, and without the raised marks that stand alone."""
    found = list(lines)
    for short in (line for line in lines if len(line.text) < 8 and line in found):
        level = [
            o for o in found if short.bottom - o.height < o.bottom < short.bottom + short.height
        ]
        if _CAPITAL.fullmatch(short.text) and short.text.isupper():
            after = [
                o
                for o in level
                if -2 < o.left - short.right < o.height * 2 and 1.8 * o.height < short.height
            ]
            if after:
                first = max(after, key=lambda line: line.bottom)
                found[found.index(first)] = _with_capital(short, first)
                found.remove(short)
        elif _LOOSE_MARK.fullmatch(short.text):
            before = (o for o in level if -2 < short.left - o.right < o.height / 2)
            if any(
                short.height < 0.9 * o.height and short.bottom > o.bottom + 0.2 * o.height
                for o in before
            ):
                set_aside.append(SetAside("footnote mark", short.text))
                found.remove(short)
    return found


def whole_rows(lines: list[PlacedLine]) -> list[PlacedLine]:
    """PDFium breaks a line at raised or lowered type."""
    rows = lines[:1]
    for line in lines[1:]:
        last = rows[-1]
        gap, height = line.left - last.right, max(last.height, line.height)
        if (
            abs(line.bottom - last.bottom) < height / 2
            and -height < gap < height
            and not line.is_cell
        ):
            text = last.text + " " * (gap > height / 8) + line.text
            rows[-1] = max(last, line, key=lambda one: one.height)._replace(
                text=text, left=last.left, right=line.right
            )
        else:
            rows.append(line)
    return rows
