"""A document's paragraphs, so that a long one is never split into words all at once."""

import re
from collections.abc import Iterator

from lsgn_srl.structures import Span

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
# A paragraph that has grown this long ends with the next line that ends a sentence.
_LONG = 20_000
_AFTER_HYPHEN = re.compile(r"(?<=\w-)[ \t]*(?:\r\n?|\n)[ \t]*(?=\w)")


def paragraphs(text: str) -> Iterator[Span]:
    """Blank lines part them, and so do rules such as ``-----``."""
    start = None
    for line in _LINE.finditer(text):
        content = line[0].strip()
        if not content or (len(content) > 3 and not content.strip("-=_*~# ")):
            if start is not None:
                yield Span(start, line.start())
            start = None
        elif start is None:
            start = line.start()
        elif line.end() - start > _LONG and content[-1] in ".!?":
            yield Span(start, line.end())
            start = None


def unwrapped(paragraph: str) -> str:
    """A line break is a space, or nothing where the line was broken at a word's hyphen."""
    return " ".join(_AFTER_HYPHEN.sub("", paragraph).split())
