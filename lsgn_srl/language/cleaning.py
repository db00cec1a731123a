"""What a model sees of a block: its prose on one line, without what typesetting and markup add."""

import html
import re
from functools import cached_property

from lsgn_srl.language.blocks import MARKER
from lsgn_srl.language.by_code import rules_for
from lsgn_srl.language.rewriting import Rewritten
from lsgn_srl.language.spelling import CITATION, INVISIBLE, SURROGATE, plain_letters
from lsgn_srl.structures import Span
from lsgn_srl.structures.document import ITEM, Block

# Where a sentence must end. The splitter takes a blank line so.
_STOP = "\n\n"
_NEW_LINE = r"[ \t]*(?:\r\n?|\n)[ \t]*"

_ENCODED_DATA = re.compile(
    rf"(?<![\w+/])(?:[A-Za-z0-9+/]{{200,}}|(?:[A-Za-z0-9+/]{{60,199}}{_NEW_LINE}){{2,}}"
    r"(?:[A-Za-z0-9+/]+(?==|[ \t]*$))?)=*",
    re.M,
)
LINE_TAGS = re.compile(r"(?:</?(?:br|p|div|li|ul|ol|hr|h[1-6])(?:\s[^<>]{0,500})?/?>\s*)+", re.I)
_WORD_TAG = re.compile(r"</?(?:[biu]|em|strong|a|span|font)(?:\s+\w+=[^<>]{0,2000})?/?>", re.I)
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]*m|\x00")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z]\w{1,9});", re.I)
_CITATIONS = re.compile(rf"(?<=\S) ?{CITATION}(?:(?:[-–]|, ?)?{CITATION})*")
# A footnote's number that is raised, or that has lost its raising: "its library.14 The town".
_NOTE_NUMBER = re.compile(
    r"(?<=[a-z]{4}[.!?])\d{1,3}(?=\s+[A-Z][a-z]|\s*$)|(?<=[^\W\d]{3}[.!?,;\"”])[¹²³⁰⁴-⁹]+"
)
_UNSEEN = re.compile(rf"\u00ad{_NEW_LINE}|[{INVISIBLE}]")
# One letter at a time, with its marks; or the letters of a Korean syllable.
_NOT_PLAIN = re.compile(
    "[\ufb00-\ufb06]|[\u1100-\u11ff]+|.[\u0300-\u036f\u0653-\u0655\u3099\u309a]+"
)
_HYPHEN_AT_END = re.compile(rf"(?<=\w)[-‐]{_NEW_LINE}-?(?=(\w+-?))")
_LAST_WORD = re.compile(r"-?\w+$")
_SPACES = re.compile(r"\s{2,}|[^\S ]")
_LONGEST_WORD = 40
# Scripts that put no space between words, so that a line can break anywhere.
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")


def _line_break(match: re.Match[str]) -> str:
    goes_on = match.string[match.end() : match.end() + 1].islower()
    return " " if goes_on else _STOP


def _space(match: re.Match[str]) -> str:
    if _STOP in match[0]:
        return _STOP
    neighbours = match.string[match.start() - 1] + match.string[match.end() : match.end() + 1]
    return "" if "\n" in match[0] and _UNSPACED.fullmatch(neighbours) else " "


class Cleaner:
    """Cleans the blocks of one text, whose other words help to mend its broken ones."""

    def __init__(self, text: str, language: str) -> None:
        self._text, self._is_word = text, rules_for(language).is_word

    @cached_property
    def _words(self) -> set[str]:
        return set(re.findall(r"\w+(?:-\w+)*", plain_letters(self._text).lower()))

    def _hyphen(self, match: re.Match[str]) -> str:
        """Nothing where a word was broken, and a hyphen where it has one anyway."""
        preceding = match.string[max(0, match.start() - _LONGEST_WORD) : match.start()]
        [before], after = _LAST_WORD.findall(preceding), match[1]
        left, right = before.strip("-").lower(), after.strip("-").lower()
        is_name = after[0].isupper() and not (before + after).isupper()
        is_repeated = match[0].count("-") > 1  # Some typesetters mark a true hyphen so.
        if (
            is_name
            or is_repeated
            or not (left + right).isalpha()
            or f"{left}-{right}" in self._words
        ):
            return "-"
        if left + right in self._words or self._is_word(left + right):
            return ""
        has_more_hyphens = "-" in before + after
        return "-" if has_more_hyphens or (self._is_word(left) and self._is_word(right)) else ""

    def clean(self, block: Block) -> Rewritten:
        prose = Rewritten(self._text[block.start : block.end], block.start)
        prose.replace((Span(a - block.start, b - block.start), "") for a, b in block.markup)
        if block.kind == ITEM and (marker := MARKER.match(prose.text)):
            prose.replace([(Span(*marker.span()), "")])
        prose.substitute(_ENCODED_DATA, _STOP)
        prose.substitute(LINE_TAGS, _line_break)
        prose.substitute(_WORD_TAG, "")
        prose.substitute(_TERMINAL_CODE, "")
        prose.substitute(_ENTITY, lambda match: html.unescape(match[0]))
        prose.substitute(_CITATIONS, lambda match: " " * match.string[match.end() :][:1].isalnum())
        prose.substitute(_NOTE_NUMBER, "")
        if not prose.text.isascii():
            prose.substitute(SURROGATE, "\ufffd")
            prose.substitute(_UNSEEN, "")
            prose.substitute(_NOT_PLAIN, lambda match: plain_letters(match[0]))
        prose.substitute(_HYPHEN_AT_END, self._hyphen)
        prose.substitute(_SPACES, _space)
        return prose
