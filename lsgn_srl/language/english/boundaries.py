"""Where English sentences end, by rules over words and the space between them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lsgn_srl.language.english.lemmas import readings
from lsgn_srl.language.spelling import CITATION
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
# "Ltd." follows these.
_IN_A_FIRM = frozenset(["pvt", "pty", "pte", "sdn"])
# These end a sentence only if a capital follows.
_ABBREVIATIONS = frozenset(
    "al app approx apr apt art assn aug ave avg blvd bros ca cf ch chap corp dec dept eg eq eqn "
    "eqs esp est etc excl ext feb fig figs fri govt hr hrs ibid ie inc incl jan jul jun lb lbs ltd "
    "max min misc mon nov oct op oz para pp pt rd ref refs resp sec sect sep sept sq tbl tel thu "
    "thurs tue tues univ viz vol vols yr yrs".split()
)
# These are ordinary words too, and abbreviations only before a number.
_BEFORE_NUMBERS = frozenset(["no", "nos", "tab", "mar", "sat", "sun", "wed", "p"])
_CITATION = re.compile(CITATION)
# "Omar groaned" and "the old man asked" have at most this many words.
_SPEECH_TAG_WORDS = 4
_LOOK_AHEAD = _SPEECH_TAG_WORDS + 2


def _is_common(word: str) -> bool:
    """A capital on such a word shows that a sentence begins, and not a name."""
    from spacy.lang.en.stop_words import STOP_WORDS

    return word.istitle() and word.lower() in STOP_WORDS


def _is_speech_tag(words: Sequence[str]) -> bool:
    """Whether these open with a speaker and an inflected verb, which takes no object."""
    for index, (word, following) in enumerate(pairwise(words[: _SPEECH_TAG_WORDS + 1])):
        lemmas = [lemma for lemma, word_class in readings(word) if word_class == "v"]
        if index and lemmas and word not in lemmas:
            is_someone = not _is_common(words[0]) or words[0] in ("I", "The")
            return is_someone and (following in ".,:" or following.endswith("ly"))
    return False


def _is_unlisted_abbreviation(word: str, following: Sequence[str]) -> bool:
    """As in "Natl. Inst. of Design": short, no word, and the sentence goes on in lower case."""
    if not (word.istitle() and len(word) <= 5 and following) or readings(word.lower()):
        return False
    if following[1:2] == ["."]:
        return _is_unlisted_abbreviation(following[0], following[2:])
    return following[0].islower() and following[0] != "i"


def _goes_on(before: list[str], marks: str, after: list[str], *, spaced: bool) -> bool:
    """Whether the sentence outlasts its punctuation ``marks``. Two words of it are ``before``."""
    previous, following = before[-1] if before else "", after[0]
    is_lower = following[0].islower()
    if following in (",", ";", ":") or (not spaced and marks.isascii() and not following.istitle()):
        return True
    if marks == ".":
        if (
            previous.lower() in _IN_A_FIRM
            or previous.lower() in _TITLES
            or (len(before) == 1 and previous.isdecimal())
        ):
            return True
        if previous.lower() in _BEFORE_NUMBERS:
            return following[0].isdecimal()
        if previous.lower() in _ABBREVIATIONS:
            return not following[0].isupper()
        return len(before) > 1 and _is_unlisted_abbreviation(previous, after)
    if marks[-1] in _CLOSERS:  # "We will appeal!" the company said; "Why?" Ida asked.
        return is_lower or (marks[-1] in _QUOTES and marks[0] in "!?" and _is_speech_tag(after))
    if marks == "!":  # A name such as Yahoo!
        return is_lower and previous[:1].isupper() and following != "i"
    return set(marks) <= set(".…") and is_lower


def _is_dotted(word: str) -> bool:
    """An abbreviation or a letter that kept its full stop, and that can end a sentence."""
    return word[-1] == "." and word[:-1].lower() not in (*_TITLES, "", "e.g", "i.e", "v")


def sentence_starts(text: str, offsets: Sequence[Span]) -> Iterator[int]:
    """The indices of the words, after the first, that begin a sentence."""
    words = [text[start:end] for start, end in offsets]
    start, marks_from = 0, None
    for index, word in enumerate(words):
        if marks_from is None and word[0] not in _ENDS and words[index - 1][-1] != ".":
            continue
        spaced = index > 0 and offsets[index - 1].end < offsets[index].start
        is_end_mark = word[0] in _ENDS and _ENDS.issuperset(word)
        if marks_from is not None:
            if is_end_mark or (word in _CLOSERS and (not spaced or word in ")]”")):
                continue
            if _SMILEY.fullmatch(word) or _CITATION.fullmatch(word):
                continue
            before = words[max(start, marks_from - 2) : marks_from]
            marks = _CITATION.sub("", "".join(words[marks_from:index]))
            begins = not _goes_on(before, marks, words[index : index + _LOOK_AHEAD], spaced=spaced)
        else:
            begins = index > start + 1 and _is_dotted(words[index - 1]) and _is_common(word)
        marks_from = index if is_end_mark else None
        if begins:
            start = index
            yield index
