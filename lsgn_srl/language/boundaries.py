"""Where sentences end, by rules over words and the space between them."""

import re
from collections.abc import Iterator, Sequence

from lsgn_srl.structures import Span

_ENDS = frozenset(".!?…。！？｡؟۔।॥።։")
_CLOSERS = frozenset("\"'”’»)]}」』）")
_QUOTES = frozenset("\"'”’»")
_SMILEY = re.compile(r"[:;=]-?[()DPp]+")
# A name follows these, so their full stop ends nothing.
_TITLES = frozenset(
    "adm capt cmdr col cpl det dr fr ft gen gov hon insp lt maj messrs mr mrs ms mt pres prof rep "
    "rev sen sgt st supt vs".split()
)
# These end a sentence only if a capital follows.
_ABBREVIATIONS = frozenset(
    "al app approx apr apt art assn aug ave avg blvd bros ca cf ch chap corp dec dept eg eq eqn "
    "eqs esp est etc excl ext feb fig figs fri govt hr hrs ibid ie inc incl jan jul jun lb lbs ltd "
    "max min misc mon nov oct op oz para pp pt rd ref refs resp sec sect sep sept sq tbl tel thu "
    "thurs tue tues univ viz vol vols yr yrs".split()
)
# These are ordinary words too, and abbreviations only before a number.
_BEFORE_NUMBERS = frozenset(["no", "nos", "tab", "mar", "sat", "sun", "wed", "p"])
# After "U.S." or "p.m.", only such a word shows that a new sentence has begun.
_OPENERS = frozenset(
    "A After Also An And As At But For He How However I If In It My On Our Please She So That The "
    "Their Then There These They This Those We What When Why You".split()
)
_SPEECH = frozenset(
    "added answered asked asks called cried exclaimed replied said says shouted told whispered "
    "wondered wrote yelled".split()
)


def _goes_on(words: Sequence[str], first: int, after: int, *, spaced: bool) -> bool:
    """Whether the sentence outlasts the punctuation ``words[first:after]``."""
    marks, following = "".join(words[first:after]), words[after]
    previous = words[first - 1] if first else ""
    is_lower = following[0].islower()
    if following in (",", ";", ":") or (not spaced and marks.isascii() and not following.istitle()):
        return True
    if marks == ".":
        if previous.lower() in _TITLES or (first == 1 and previous.isdecimal()):
            return True
        if previous.lower() in _BEFORE_NUMBERS:
            return following[0].isdecimal()
        return previous.lower() in _ABBREVIATIONS and not following[0].isupper()
    if marks[-1] in _CLOSERS:  # "We will appeal!" the company said; "Why?" Ida asked.
        reports = marks[-1] in _QUOTES and marks[0] in "!?" and words[after + 1 : after + 2]
        return is_lower or bool(reports and reports[0] in _SPEECH)
    if marks == "!":  # A name such as Yahoo!
        return is_lower and previous[:1].isupper() and following != "i"
    return set(marks) <= set(".…") and is_lower


def sentence_starts(text: str, offsets: Sequence[Span]) -> Iterator[int]:
    """The indices of the words, after the first, that begin a sentence. Blank lines end one."""
    words = [text[start:end] for start, end in offsets]
    start, marks_from = 0, None
    for index, word in enumerate(words):
        gap = text[offsets[index - 1].end : offsets[index].start] if index else ""
        is_end_mark = word[0] in _ENDS and _ENDS.issuperset(word)
        if gap.count("\n") > 1:
            begins = True
        elif marks_from is not None:
            if is_end_mark or (word in _CLOSERS and (not gap or word in ")]”")):
                continue
            if _SMILEY.fullmatch(word):
                continue
            nearby = words[max(start, marks_from - 2) : index + 2]
            shift = max(start, marks_from - 2)
            begins = not _goes_on(nearby, marks_from - shift, index - shift, spaced=bool(gap))
        else:
            begins = word in _OPENERS and index > 0 and _is_dotted(words[index - 1])
        marks_from = index if is_end_mark else None
        if begins:
            start = index
            yield index


def _is_dotted(word: str) -> bool:
    """An abbreviation that kept its full stop, and that can end a sentence."""
    stem = word[:-1].lower()
    return word[-1] == "." and len(stem) > 1 and stem not in (*_TITLES, "e.g", "i.e")
