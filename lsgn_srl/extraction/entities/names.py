"""The names in a document, and the fullest form of each.

A wrong name is worse than none. So a short name joins a longer one only if their kinds agree, the
rest of the longer one cannot make it something else, and no other fits.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules, words
from lsgn_srl.structures import Span
from lsgn_srl.structures.names import ORGANISATION, PERSON
from lsgn_srl.structures.sentence import Name

_LEGAL_SUFFIXES = words("inc corp ltd llc llp plc co gmbh ag s.a s.p.a n.v b.v l.p l.l.c pty")
# What a firm's name can end in, and be left out in a later mention.
_FIRM_WORDS = words(
    "airlines airways bank company corporation energy enterprises group holdings incorporated "
    "industries international limited motors partners pharmaceuticals systems technologies"
)
_ANY_FIRM = words("company firm corporation")
_IN_A_NAME = ("PROPN", "NOUN", "ADJ")
_INITIALS = re.compile(r"(?!U\.[SKN])(?:[A-Z]\.){1,3}")
_PARTICLES = words("al el ad as")
_LONGEST_PERSON = 5
# "The bank" looks back over this many sentences.
_REACH = 4


class Named(NamedTuple):
    """ "Ms Ada Okafor" has the title "Ms", and the words "ada" and "okafor"."""

    #: With its title and its suffix.
    span: Span
    words: tuple[str, ...]
    text: str
    kind: str | None
    title: str
    #: The pronoun that its title or its given name calls for.
    gender: str | None
    has_legal_suffix: bool


def _stem(word: str) -> str:
    return word.rstrip(".")


def _named(parsed: Parsed, rules: Rules, span: Span, kind: str | None) -> Named:
    (start, end), lower = span, parsed.lower
    while start + 1 < end and lower[start] in rules.articles and kind != PERSON:
        start += 1
    while start + 1 < end and (
        lower[end - 1] in ("'s", "'", ",", "-", '"') or lower[end - 1] == "."
    ):
        end -= 1
    has_suffix = False
    while end - start > 1 and _stem(lower[end - 1]) in _LEGAL_SUFFIXES and lower[end - 2] != "&":
        end, has_suffix = end - 1 - (lower[end - 2] == "," and end - start > 2), True
    after = span.end + (parsed.word_at(span.end) == ",")
    if (
        kind != PERSON
        and _stem(parsed.word_at(after)) in _LEGAL_SUFFIXES
        and parsed.words[after][0].isupper()
    ):
        span, has_suffix = Span(span.start, after + 1), True
    if kind in (PERSON, None):
        while start + 1 < end and (_stem(lower[start]) in rules.titles or lower[start] == "."):
            start += 1
    before = start - 1 - (parsed.word_at(start - 1) == ".")
    gender, title = rules.titles.get(_stem(parsed.word_at(before))), ""
    if gender:
        kind, title = PERSON, parsed.sentence.text_of(Span(before, start))
    elif kind == PERSON or (kind is None and parsed.sentence.names is None):
        gender = rules.gender(parsed.words[start].title())
    text = parsed.sentence.text_of(Span(start, end))
    kind = ORGANISATION if has_suffix else kind
    return Named(span, tuple(lower[start:end]), text, kind, title, gender, has_suffix)


def _is_capitalised(parsed: Parsed, word: int) -> bool:
    """As part of a name. A sentence's first word has its capital anyway."""
    return parsed.words[word][0].isupper() and parsed.tags[word] in (
        ("PROPN",) if not word else _IN_A_NAME
    )


def _opening(parsed: Parsed, name: Name, is_cased: bool) -> int:
    """Where a name starts, with what the model can leave out: initials, "al-", a first word."""
    start = name.start
    while start:
        before = start - 1
        if name.kind == PERSON:
            belongs = bool(_INITIALS.fullmatch(parsed.words[before]))
        else:
            belongs = is_cased and _joins_the_next(parsed, before)
        if parsed.lower[before] == "-" and parsed.word_at(before - 1) in _PARTICLES:
            start -= 2
        elif belongs:
            start -= 1
        else:
            break
    return start


def _joins_the_next(parsed: Parsed, word: int) -> bool:
    return _is_capitalised(parsed, word) and parsed.relations[word] in ("compound", "amod", "flat")


def _whole_names(parsed: Parsed, rules: Rules) -> list[Name]:
    found: list[Name] = []
    is_cased = not (rules.capitalises_nouns or parsed.is_in_title_case)
    for name in parsed.sentence.names or ():
        start = max(_opening(parsed, name, is_cased), found[-1].end if found else 0)
        if (
            found
            and name.kind == ORGANISATION
            and _is_one_with(parsed, rules, found[-1], start, name)
        ):
            start = found.pop().start
        found.append(name._replace(start=start))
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


def _proper_noun(parsed: Parsed, rules: Rules, head: int) -> Span:
    """What the tree takes for a name, such as that of a law or a day."""
    start, end = parsed.compound(head)
    while (
        start < head and parsed.tags[start] in ("NOUN", "PUNCT") and parsed.words[start].islower()
    ):
        start += 1
    while start and _is_in_a_run(parsed, rules, start):
        start -= 1 + (parsed.lower[start - 1] == "'s" and parsed.tags[head] == "NOUN")
        if parsed.lower[start] == "'s":
            start += 1
            break
    if parsed.word_at(end) in rules.of and _stem(parsed.lower[start]) not in rules.titles:
        owner = parsed.parents[end]  # "Bill of Rights"
        if owner > end and parsed.tags[owner] == "PROPN" and parsed.parents[owner] == head:
            end = parsed.compound(owner).end
    return Span(start, end)


def _is_in_a_run(parsed: Parsed, rules: Rules, word: int) -> bool:
    """Of capitalised words, as in "the Governing Council", in a text where that shows a name."""
    is_cased = not (rules.capitalises_nouns or parsed.is_in_title_case)
    before = word - 1 - (parsed.lower[word - 1] == "'s")
    return is_cased and before >= 0 and _is_capitalised(parsed, before)


def _is_short_for(short: Named, long: Named) -> bool:
    """Of the same kind, and with fewer words."""
    if long.kind != ORGANISATION:
        ends = long.words[0], long.words[-1]
        fits = short.words in (ends[:1], ends[1:], ends) or long.words[1:] == short.words
        # A title goes with a surname, and a given name says nothing of the gender of a surname.
        return fits and not (short.title and long.gender not in (None, short.gender))
    initials = "".join(word[0] for word in long.text.split() if word[0].isupper())
    if len(initials) > 2 and short.text.replace(".", "") == initials:
        return True
    opening, rest = long.words[: len(short.words)], long.words[len(short.words) :]
    is_firm = long.has_legal_suffix and len(short.words) > 1
    return opening == short.words and (is_firm or _FIRM_WORDS.issuperset(rest))


class Names:
    """Those of some sentences, which are known by their index."""

    def __init__(self, sentences: Mapping[int, Parsed], rules: Rules) -> None:
        self._sentences, self._rules = sentences, rules
        self._learned = {
            index: [
                _named(parsed, rules, Span(a, b), kind)
                for a, b, kind in _whole_names(parsed, rules)
            ]
            for index, parsed in sentences.items()
            if parsed.sentence.names
        }
        self._fullest: dict[tuple[object, ...], Named] = {}

    def within(self, index: int, span: Span) -> list[Named]:
        """Those that the model found."""
        return [name for name in self._learned.get(index, ()) if name.span.overlaps(span)]

    def at(self, index: int, word: int) -> Named | None:
        for name in self._learned.get(index, ()):
            if name.span.start <= word < name.span.end:
                return name
        parsed = self._sentences[index]
        is_capitalised = word and _is_capitalised(parsed, word) and parsed.tags[word] == "NOUN"
        if parsed.tags[word] != "PROPN" and not (
            is_capitalised and _is_in_a_run(parsed, self._rules, word)
        ):
            return None
        return _named(parsed, self._rules, _proper_noun(parsed, self._rules, word), None)

    def _guessed_people(self) -> list[Named]:
        """For a model that learned no names: those with a gender, and their namesakes."""
        found = [
            name
            for index, parsed in self._sentences.items()
            if parsed.sentence.names is None
            for word, tag in enumerate(parsed.tags)
            if tag == "PROPN" and parsed.heads_a_noun(word) and (name := self.at(index, word))
        ]
        surnames = {name.words[-1] for name in found if name.gender}
        return [name._replace(kind=PERSON) for name in found if name.words[-1] in surnames]

    @cached_property
    def _by_word(self) -> dict[str, list[Named]]:
        """People and organisations, under their first word, their last, and their initials."""
        found = defaultdict(list)
        learned = (name for names in self._learned.values() for name in names)
        for name in (*learned, *self._guessed_people()):
            if name.kind == ORGANISATION or (
                name.kind == PERSON and len(name.words) <= _LONGEST_PERSON
            ):
                initials = "".join(word[0] for word in name.text.split() if word[0].isupper())
                for key in {name.words[0], name.words[-1], initials.lower()}:
                    found[key].append(name)
        return found

    def _find_fullest(self, name: Named) -> Named:
        known = [
            *self._by_word.get(name.words[0].replace(".", ""), ()),
            *self._by_word.get(name.words[-1], ()),
        ]
        kin = [other for other in known if name.kind in (other.kind, None)]
        longer = [o for o in kin if len(o.words) > len(name.words) and _is_short_for(name, o)]
        longest = max(longer, key=lambda other: len(other.words), default=None)
        is_alone = longest and all(
            o.words == longest.words or _is_short_for(o, longest) for o in longer
        )
        namesakes = (o for o in kin if o.words[-1] == name.words[-1] and (o.title or o.words[1:]))
        is_shared = len({other.gender for other in namesakes} - {None}) > 1
        if longest and is_alone and not (is_shared and not (name.title and longest.gender)):
            return longest._replace(gender=longest.gender or (name.gender if name.title else None))
        if is_shared and name.title and len(name.words) == 1:
            return name._replace(text=f"{name.title} {name.text}")
        return name

    def fullest(self, name: Named) -> Named:
        """ "Okafor" is "Ada Okafor". Where two people share it, it keeps its title."""
        if (key := name[1:]) not in self._fullest:
            self._fullest[key] = self._find_fullest(name)
        return self._fullest[key]

    def described(self, index: int, head: int) -> Named | None:
        """What "the bank" or "the company" stands for, if just one name before it fits."""
        parsed = self._sentences[index]
        noun = parsed.lower[head]
        if noun not in self._rules.bodies or parsed.word_at(head - 1) not in self._rules.articles:
            return None
        if parsed.dependents(head, "nmod", "acl", "appos"):
            return None
        earlier = [n for i in range(index - _REACH, index) for n in self._learned.get(i, ())]
        earlier += self.within(index, Span(0, head))
        bodies = {n.words: n for n in map(self.fullest, earlier) if n.kind == ORGANISATION}
        fitting = [name for name in bodies.values() if noun in name.words]
        if noun in _ANY_FIRM:
            fitting = [name for name in bodies.values() if self._may_be_a_firm(name)]
        return fitting[0] if len(fitting) == 1 else None

    def _may_be_a_firm(self, name: Named) -> bool:
        """ "Norvale" may be, and "Congress", "Labour Party" and "FBI" are not taken for one."""
        if name.has_legal_suffix or name.words[-1] in _FIRM_WORDS:
            return True
        return not (name.text.isupper() or any(map(self._rules.is_word, name.words)))
