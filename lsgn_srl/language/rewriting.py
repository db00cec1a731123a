"""Text that is edited, and still knows where each of its characters came from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import NamedTuple

from lsgn_srl.structures import Span

_NEW_START = attrgetter("new.start")


class _Edit(NamedTuple):
    old: Span
    new: Span


class Rewritten:
    """``text`` starts as the characters of a source from ``shift`` on."""

    def __init__(self, text: str, shift: int = 0) -> None:
        self.text, self._shift = text, shift
        self._rounds: list[list[_Edit]] = []

    def replace(self, replacements: Iterable[tuple[Span, str]]) -> None:
        """The spans are in order, and do not overlap."""
        edits, parts, done, growth = [], [], 0, 0
        for old, new in replacements:
            if new != self.text[old.start : old.end]:
                edits.append(_Edit(old, Span(old.start + growth, old.start + growth + len(new))))
                parts += [self.text[done : old.start], new]
                done, growth = old.end, edits[-1].new.end - old.end
        if edits:
            self.text = "".join([*parts, self.text[done:]])
            self._rounds.append(edits)

    def substitute(
        self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]
    ) -> None:
        matches = pattern.finditer(self.text)
        self.replace((Span(*m.span()), new if isinstance(new, str) else new(m)) for m in matches)

    def source_of(self, span: Span) -> Span:
        """What was deleted at its edges stays outside, and what was replaced is taken whole."""
        start, end = span
        for edits in reversed(self._rounds):
            if index := bisect_right(edits, start, key=_NEW_START):
                old, new = edits[index - 1]
                start = old.start if start < new.end else old.end + start - new.end
            if index := bisect_left(edits, end, key=_NEW_START):
                old, new = edits[index - 1]
                end = old.end + max(0, end - new.end)
        return Span(self._shift + start, self._shift + end)
