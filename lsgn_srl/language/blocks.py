"""The paragraphs, headings and list items of plain text."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from lsgn_srl.structures.document import HEADING, ITEM, PARAGRAPH, Block

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
BULLETS = "•‣◦●○▪■□➢►·\uf0b7\uf0a7"
#: What opens a list item.
MARKER = re.compile(
    rf"\s*(?:[{BULLETS}]\s*|(?:[-*+–]|\d{{1,2}}[.)]|\(?[a-z]\)|\(\d\d?\))\s+)(?=\S)"
)
CLOSED = re.compile(r"""[.:;!?]["'”’)]?\s*$""")
_HEADING_WORDS = 10
_FEWEST_ITEMS, _ITEM_CHARACTERS = 3, 60
# A block that has grown this long ends at the next likely end of a sentence, so that a text is
# never split into words all at once.
_LONG = 20_000
_LIKELY_END = re.compile(
    r"(?<=[a-z]{5}[.!?])\s+(?=[A-Z])|(?<=[。！？])(?![」』”）])|(?<=[.!?])\r?\n"
)


def _is_break(line: re.Match[str]) -> bool:
    """A blank line, or a rule such as ``-----``."""
    content = line[0].strip()
    return not content or (len(content) > 3 and not content.strip("-=_*~# "))


def _item_lines(lines: Sequence[str]) -> set[int]:
    """Wrapping can put a dash or a number at a line's start too, but seldom twice."""
    marked = [index for index, line in enumerate(lines) if MARKER.match(line)]
    opens = {i for i in marked if not i or CLOSED.search(lines[i - 1])}
    bulleted = {index for index in marked if lines[index].lstrip()[0] in BULLETS}
    is_list = opens or any(
        two - one <= 2 and lines[one].lstrip()[0].isalnum() == lines[two].lstrip()[0].isalnum()
        for one, two in pairwise(marked)
    )
    return set(marked) if is_list else bulleted


def _is_bare_list(lines: Sequence[str]) -> bool:
    """Short lines that each start anew and have no end. Wrapped prose has neither."""
    texts = [line.strip() for line in lines]
    is_item = (t[0].isupper() and t[-1].isalnum() and len(t) <= _ITEM_CHARACTERS for t in texts)
    return len(texts) >= _FEWEST_ITEMS and all(is_item)


def _is_heading(line: str, following: str, width: int) -> bool:
    """A short line without an end, above a new start that would have had room on it."""
    words, next_word = line.split(), following.split()[0]
    is_unfinished = words[-1][-1] in ",;-–" or (words[-1].islower() and len(words[-1]) <= 4)
    has_room = len(line.strip()) + len(next_word) < 0.6 * width
    starts_anew = not words[0][0].islower() and next_word.lstrip("\"“'‘(")[:1].isupper()
    is_plain = len(words) <= _HEADING_WORDS and not CLOSED.search(line)
    return is_plain and starts_anew and has_room and not is_unfinished


def _kinds(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The lines of a paragraph at which blocks start, and their kinds."""
    items = range(len(lines)) if _is_bare_list(lines) else _item_lines(lines)
    width = max(map(len, lines))
    is_at_start = True
    for index, line in enumerate(lines):
        may_open = is_at_start or CLOSED.search(lines[index - 1])
        if index in items:
            yield index, ITEM
        elif may_open and index + 1 < len(lines) and _is_heading(line, lines[index + 1], width):
            yield index, HEADING
            is_at_start = True
            continue
        elif is_at_start:
            yield index, PARAGRAPH
        is_at_start = False


def bounded(text: str, block: Block) -> Iterator[Block]:
    """A long block in pieces."""
    start = block.start
    while start + _LONG < block.end and (
        match := _LIKELY_END.search(text, start + _LONG, block.end)
    ):
        yield Block(block.kind, start, match.start())
        start = match.end()
    yield Block(block.kind, start, block.end)


def plain_blocks(text: str, *, with_rules: bool = False) -> Iterator[Block]:
    for is_break, group in groupby(_LINE.finditer(text), _is_break):
        if is_break and with_rules:
            yield from (Block(PARAGRAPH, *line.span()) for line in group if line[0].strip())
        elif not is_break:
            lines = list(group)
            starts = [(lines[i].start(), kind) for i, kind in _kinds([line[0] for line in lines])]
            for (start, kind), (end, _) in pairwise([*starts, (lines[-1].end(), "")]):
                yield from bounded(text, Block(kind, start, end))
