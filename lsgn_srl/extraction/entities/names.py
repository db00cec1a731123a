"""The names in a sentence: where each starts and ends, and what is its title or its legal form."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from lsgn_srl.language.english import words
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures import Span
from lsgn_srl.structures.names import ORGANISATION, PERSON
from lsgn_srl.structures.sentence import Name

_IN_A_NAME = ("PROPN", "NOUN", "ADJ")
_INITIALS = re.compile(r"(?!U\.[SKN])(?:[A-Z]\.){1,3}")
_TRAILING = ("'s", "'", ",", "-", '"', ".")
_LINKING = ("of", "for")
_LONGEST_BRACKET = 4


class Named(NamedTuple):
    """ "Ms Ada Okafor" has the title "Ms", and the words "ada" and "okafor"."""

    #: With its title and its suffix.
    span: Span
    #: In lower case, without accents, and without a "Jr.".
    words: tuple[str, ...]
    text: str
    kind: str | None
    title: str
    #: The pronoun that its title or its given name calls for.
    gender: str | None
    has_legal_suffix: bool


def stem(word: str) -> str:
    return word.replace(".", "")


@lru_cache(maxsize=20_000)
def _unaccented(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f")


def _is_legal_form(parsed: Parsed, word: int) -> bool:
    form = stem(parsed.word_at(word))
    if form not in words.legal_forms() or parsed.word_at(word - 1) == "&":
        return False
    if form == "private":
        return _is_legal_form(parsed, word + 1)
    return parsed.words[word][0].isupper() or form in ("plc", "ltd", "inc")


def _after_legal_form(parsed: Parsed, end: int) -> int:
    """Past the legal form that follows a name, as in "Brantley (UK) Pty. Ltd"; or else ``end``."""
    word = end
    closing = parsed.lower[word : word + _LONGEST_BRACKET + 1]
    if closing[:1] == ["("] and ")" in closing:
        word += closing.index(")") + 1
    while True:
        if parsed.word_at(word) in (",", "."):
            word += 1
        if not _is_legal_form(parsed, word):
            return end
        end = word = word + 1


def _before_legal_form(parsed: Parsed, span: Span) -> int:
    """Where the name proper ends, in a span that may hold its legal form."""
    ends = range(span.start + 1, span.end)
    return next((end for end in ends if _after_legal_form(parsed, end) >= span.end), span.end)


def _after_letters(parsed: Parsed, end: int, letters: frozenset[str]) -> int:
    word = end + 1 if parsed.word_at(end) == "," else end
    is_there = stem(parsed.word_at(word)) in letters and parsed.words[word][0].isupper()
    return _after_letters(parsed, word + 1, letters) if is_there else end


def _trimmed(
    parsed: Parsed, start: int, end: int, unwanted: frozenset[str] | tuple[str, ...]
) -> int:
    """The end, less the unwanted words and the marks before it."""
    while start + 1 < end and (
        parsed.lower[end - 1] in _TRAILING or stem(parsed.lower[end - 1]) in unwanted
    ):
        end -= 1
    return end


def _title(parsed: Parsed, rules: Rules, start: int) -> tuple[str, str | None]:
    """A title before the name that shows a gender, and that gender."""
    before = start - 2 if parsed.word_at(start - 1) == "." else start - 1
    gender = rules.titles.get(stem(parsed.word_at(before)))
    return (parsed.sentence.text_of(Span(before, start)), gender) if gender else ("", None)


def _named(parsed: Parsed, rules: Rules, span: Span, kind: str | None) -> Named:
    start, lower = span.start, parsed.lower
    while start + 1 < span.end and lower[start] in rules.articles and kind != PERSON:
        start += 1
    end = last = _trimmed(parsed, start, span.end, ())
    whole = _after_legal_form(parsed, end)
    proper = _before_legal_form(parsed, Span(start, whole))
    # A model can take a firm for a person, and a surname can be spelt like a legal form.
    is_surname = (
        kind == PERSON
        and proper < end
        and parsed.words[proper].isalpha()
        and parsed.words[proper].istitle()
    )
    if has_suffix := proper < whole and not is_surname:
        end, last = proper, whole
    proper_end = end
    if not has_suffix and kind in (PERSON, None):
        while start + 1 < end and (stem(lower[start]) in rules.titles or lower[start] == "."):
            start += 1
        end = _after_letters(parsed, _trimmed(parsed, start, end, words.LETTERS), words.GENERATIONS)
        last = max(last, _after_letters(parsed, end, words.LETTERS))
        # In "Margaret dear", the second word is no surname.
        while kind == PERSON and parsed.words[start].istitle() and parsed.words[end - 1].islower():
            if parsed.lower[end - 2] == "-" or not rules.is_word(parsed.lower[end - 1]):
                break
            end -= 1
        proper_end = _trimmed(parsed, start, end, words.GENERATIONS)
    title, gender = _title(parsed, rules, start)
    if gender:
        kind = PERSON
    elif kind == PERSON or (kind is None and parsed.sentence.names is None):
        is_given = lower[start] not in words.PARTICLES
        gender = rules.gender(parsed.words[start].title()) if is_given else None
    return Named(
        Span(span.start, max(span.end, last)),
        tuple(map(_unaccented, lower[start:proper_end])),
        parsed.sentence.text_of(Span(start, end)),
        ORGANISATION if has_suffix else kind,
        title,
        None if has_suffix else gender,
        has_suffix,
    )


def _is_capitalised(parsed: Parsed, word: int) -> bool:
    """As part of a name. A sentence's first word has its capital anyway."""
    tags = _IN_A_NAME if word else ("PROPN",)
    return parsed.words[word][0].isupper() and parsed.tags[word] in tags


def _is_cased(parsed: Parsed, rules: Rules) -> bool:
    """Whether a capital shows a name in this sentence."""
    return not (rules.capitalises_nouns or parsed.is_in_title_case)


def _opening(parsed: Parsed, name: Name, is_cased: bool) -> int:
    """Where a name starts, with what the model can leave out: initials, "al-", a first word."""
    start = name.start
    while start:
        before = start - 1
        if name.kind == PERSON:
            belongs = bool(_INITIALS.fullmatch(parsed.words[before]))
        else:
            belongs = is_cased and _joins_the_next(parsed, before)
        if parsed.lower[before] == "-" and parsed.word_at(before - 1) in words.PARTICLES:
            start -= 2
        elif belongs:
            start -= 1
        else:
            break
    return start


def _joins_the_next(parsed: Parsed, word: int) -> bool:
    return _is_capitalised(parsed, word) and parsed.relations[word] in ("compound", "amod", "flat")


def _closing(parsed: Parsed, rules: Rules, end: int) -> int:
    """Past the "of the Auditor General" that goes on with a name in capitals."""
    word = end - 1 if parsed.lower[end - 1] in _LINKING else end
    if parsed.word_at(word) not in _LINKING:
        return end
    first = word + 2 if parsed.word_at(word + 1) in rules.articles else word + 1
    last = first
    while last < len(parsed.words) and _is_capitalised(parsed, last):
        last += 1
    # In "the Senate of Peru" the name may be whole already. One of common words goes on.
    is_common = all(map(rules.is_word, parsed.lower[first:last]))
    if last > first and (is_common or word < end) and parsed.word_at(last) != "'s":
        return _closing(parsed, rules, last)
    return word


def learned_names(parsed: Parsed, rules: Rules) -> list[Named]:
    """Those that the model found, each made whole."""
    found: list[Named] = []
    for name in parsed.sentence.names or ():
        taken = found[-1].span.end if found else 0
        if name.end <= taken:
            continue
        start, end = max(_opening(parsed, name, _is_cased(parsed, rules)), taken), name.end
        if name.kind == ORGANISATION:
            if found and _is_one_with(
                parsed, rules, Name(*found[-1].span, found[-1].kind or ""), start, name
            ):
                start = found.pop().span.start
            if _is_cased(parsed, rules) and end - start > 1 or rules.is_word(parsed.lower[start]):
                end = max(start + 1, _closing(parsed, rules, end))
        found.append(_named(parsed, rules, Span(start, end), name.kind))
    return found


def _is_one_with(parsed: Parsed, rules: Rules, first: Name, start: int, second: Name) -> bool:
    """Two halves of one organisation's name: side by side, or "Food" and "Drug Administration"."""
    if first.end == start:
        return first.kind != PERSON and parsed.relations[first.end - 1] == "compound"
    is_linked = first.end + 1 == start and parsed.lower[first.end] in ("and", "&")
    is_fragment = first.end - first.start == 1 and parsed.lower[first.start] not in rules.bodies
    return (
        is_linked
        and is_fragment
        and rules.is_word(parsed.lower[first.start])
        and second.end - start > 1
        and parsed.word_at(first.start - 1) in rules.articles
    )


def _is_in_a_run(parsed: Parsed, rules: Rules, word: int) -> bool:
    """Of capitalised words, as in "the Governing Council", in a text where that shows a name."""
    before = word - 2 if parsed.lower[word - 1] == "'s" else word - 1
    return _is_cased(parsed, rules) and before >= 0 and _is_capitalised(parsed, before)


def _proper_noun(parsed: Parsed, rules: Rules, head: int) -> Span:
    """What the tree takes for a name, such as that of a law or a day."""
    start, end = parsed.compound(head)
    while (
        start < head and parsed.tags[start] in ("NOUN", "PUNCT") and parsed.words[start].islower()
    ):
        start += 1
    while start and _is_in_a_run(parsed, rules, start):
        if parsed.lower[start - 1] != "'s":
            start -= 1
        elif parsed.tags[head] == "NOUN":  # "the People's Party"
            start -= 2
        else:
            break
    if parsed.word_at(end) in rules.of and stem(parsed.lower[start]) not in rules.titles:
        owner = parsed.parents[end]  # "Bill of Rights"
        if owner > end and parsed.tags[owner] == "PROPN" and parsed.parents[owner] == head:
            end = parsed.compound(owner).end
        if _is_cased(parsed, rules):
            end = max(end, _closing(parsed, rules, end))
    return Span(start, end)


def guessed_name(parsed: Parsed, rules: Rules, word: int) -> Named | None:
    """A name that the model did not mark, by the tree and by its capitals."""
    is_capitalised = word > 0 and parsed.tags[word] == "NOUN" and _is_capitalised(parsed, word)
    goes_on = (
        is_capitalised and _is_cased(parsed, rules) and _closing(parsed, rules, word + 1) > word + 1
    )
    is_part = goes_on or (is_capitalised and _is_in_a_run(parsed, rules, word))
    if parsed.tags[word] != "PROPN" and not is_part:
        return None
    return _named(parsed, rules, _proper_noun(parsed, rules, word), None)
