"""Which names, met in different documents, could be one actor's.

A short name may stand for a fuller one: "Trump" and "Donald Trump" for "Donald J. Trump", or "EU"
for "European Union". Names are proposed as one actor only where no other actor fits as well.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from lsgn_srl.extraction.entities.aliases import fold
from lsgn_srl.language.english.words import GENERATIONS
from lsgn_srl.structures.names import PERSON

Words = tuple[str, ...]


def words_of(name: str) -> Words:
    """In lower case. "U.S." is one word, and "J. K. Rowling" three."""
    return tuple(re.findall(r"[^\s,]+", fold(name).replace(".", "")))


def initials_of(name: str) -> str:
    return fold("".join(word[0] for word in name.split() if word[0].isupper()))


class Spelling(NamedTuple):
    text: str
    #: The kind that nearly all of its uses have, if there is one.
    kind: str | None
    uses: int

    @property
    def is_acronym(self) -> bool:
        return self.text.isupper() and len(words_of(self.text)) == 1


def _without_generation(words: Words) -> Words:
    return words[:-1] if words[1:] and words[-1] in GENERATIONS else words


def clues_to(name: str) -> list[str]:
    """Texts of which every related spelling holds one, once it is folded and has no full stops."""
    if not (words := words_of(name)):
        return []
    is_acronym = len(words) == 1 and not name.istitle()
    initials = initials_of(name.title()), initials_of(name)  # A filter may be typed in lower case.
    return [
        words[0][0] if is_acronym else _without_generation(words)[-1],
        *(i for i in initials if i[1:]),
    ]


def _shortens(short: str, word: str) -> bool:
    return short == word or short == word[0]


def _may_stand_for(short: Words, full: Words) -> bool:
    """Whether a person's name leaves out or shortens parts of another with the same surname."""
    own, other = _without_generation(short), _without_generation(full)
    if short == full or short[len(own) :] not in ((), full[len(other) :]):
        return False
    if len(own) == 1:
        return True
    if len(own) == 2 < len(other):  # It has no middle name.
        return _shortens(own[0], other[0])
    # George W. Bush is not George H. W. Bush.
    return len(own) == len(other) and all(map(_shortens, own, other))


class Spellings:
    def __init__(self, spellings: Iterable[Spelling]) -> None:
        self._by_words: dict[Words, list[Spelling]] = defaultdict(list)
        self._by_surname: dict[str, set[Words]] = defaultdict(set)
        self._by_initials: dict[str, set[Words]] = defaultdict(set)
        for spelling in sorted(spellings, key=lambda one: (-one.uses, one.text)):
            if words := words_of(spelling.text):
                self._by_words[words].append(spelling)
                if spelling.kind in (PERSON, None):
                    self._by_surname[_without_generation(words)[-1]].add(words)
                if spelling.kind != PERSON and len(initials := initials_of(spelling.text)) > 1:
                    self._by_initials[initials].add(words)

    def _fuller(self, words: Words) -> set[Words]:
        """All the names that this one could stand for."""
        namesakes = self._by_surname.get(_without_generation(words)[-1], ())
        is_no_person = any(one.kind not in (PERSON, None) for one in self._by_words.get(words, ()))
        found = {other for other in namesakes if not is_no_person and _may_stand_for(words, other)}
        if any(spelling.is_acronym for spelling in self._by_words.get(words, ())):
            found |= self._by_initials.get(words[0], set())
        return found

    @cached_property
    def _shorter(self) -> dict[Words, set[Words]]:
        found = defaultdict(set)
        for words in self._by_words:
            for fuller in self._fuller(words):
                found[fuller].add(words)
        return found

    def related(self, name: str) -> list[str]:
        """The other spellings that could be this actor's, whether or not that is sure."""
        if not (words := words_of(name)):
            return []
        near = {words, *self._fuller(words), *self._shorter.get(words, ())}
        found = [one for other in near for one in self._by_words.get(other, ())]
        found.sort(key=lambda one: (-one.uses, one.text))
        return [one.text for one in found if fold(one.text) != fold(name)]

    def _owner(self, words: Words, share_a_document: Callable[[str, str], bool]) -> Words:
        """The fullest name that this one surely stands for, which may be itself."""
        fullest = [other for other in self._fuller(words) if not self._fuller(other)]
        if len(fullest) != 1:
            return words
        short, full = self._by_words[words][0], self._by_words[fullest[0]][0]
        if short.is_acronym and short.kind != PERSON:
            is_sure = full.kind != PERSON and share_a_document(short.text, full.text)
        else:
            # A "Jr." may be the son of the one who goes without.
            has_own_generation = fullest[0][-1] == words[-1]
            is_sure = short.kind == full.kind == PERSON and has_own_generation
        return fullest[0] if is_sure else words

    def groups(self, share_a_document: Callable[[str, str], bool]) -> Iterator[list[Spelling]]:
        """The spellings of each actor who has several. The first is the commonest full one."""
        by_owner: dict[Words, list[Spelling]] = defaultdict(list)
        for words, spellings in self._by_words.items():
            by_owner[self._owner(words, share_a_document)] += spellings
        for own in sorted(by_owner.values(), key=lambda own: -sum(one.uses for one in own)):
            if own[1:]:
                yield sorted(own, key=lambda one: (len(words_of(one.text)) == 1, -one.uses))
