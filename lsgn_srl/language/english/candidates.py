"""The rolesets that a word can have in its sentence.

They come from PropBank's aliases for the word's lemmas, and from the training data, which adds what
PropBank lacks: light verbs such as ``have.LV``, contractions, misspellings and a user's own senses.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from lsgn_srl.language.english.lemmas import readings
from lsgn_srl.language.english.rolesets import CLASSES, Alias, inventory

#: A particle lies at most this many tokens after its verb.
PARTICLE_REACH = 12
_CACHED_WORDS = 100_000


class Option(NamedTuple):
    """A roleset that a word can have, and how the word leads to it."""

    roleset: str
    #: The words that must follow. Without them this is no option.
    particles: tuple[str, ...]
    #: The classes, of ``v``, ``n`` and ``j``, in which the word is a form of an alias.
    classes: str
    #: Whether the roleset is named after the word's lemma: true for "decided", not for "decision".
    is_namesake: bool
    #: The place among the word's options of the same name, in the frame file.
    listed: int


@cache
def _named(roleset: str) -> Alias:
    """The alias that a roleset's name spells."""
    lemma, *particles = roleset.rpartition(".")[0].split("_")
    return Alias(lemma, tuple(particles), "v", roleset)


class Candidates:
    """``learned`` has the pairs of a lower-case word and a roleset that training saw."""

    def __init__(self, learned: Iterable[tuple[str, str]] = ()) -> None:
        self._learned: dict[str, list[str]] = defaultdict(list)
        self._own_aliases: dict[str, set[Alias]] = defaultdict(set)
        for word, roleset in learned:
            self._learned[word].append(roleset)
            if not any(a.roleset == roleset for a in inventory().aliases(_named(roleset).lemma)):
                self._own_aliases[_named(roleset).lemma].add(_named(roleset))
        self._options: dict[str, list[Option]] = {}

    def options(self, word: str) -> list[Option]:
        """All that a lower-case word could have, whatever follows it."""
        if (known := self._options.get(word)) is None:
            if len(self._options) > _CACHED_WORDS:
                self._options = {}
            known = self._options[word] = self._find_options(word)
        return known

    def _find_options(self, word: str) -> list[Option]:
        spellings = dict.fromkeys([word, word.replace("-", "")])
        forms = [reading for spelling in spellings for reading in readings(spelling)]
        lemmas = dict.fromkeys([*(lemma for lemma, _ in forms), *spellings])

        def particles_of(roleset: str, listed: tuple[str, ...]) -> tuple[str, ...]:
            """``give_up.07`` needs "up" after "gave", even where its alias is a bare ``give``."""
            named = _named(roleset)
            return listed or (named.particles if named.lemma in lemmas else ())

        classes: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
        for lemma in lemmas:
            for alias in inventory().aliases(lemma) + sorted(self._own_aliases.get(lemma, ())):
                key = alias.roleset, particles_of(alias.roleset, alias.particles)
                classes[key] |= {alias.word_class} if (lemma, alias.word_class) in forms else set()
        for roleset in self._learned.get(word, ()):
            classes.setdefault((roleset, particles_of(roleset, ())), set())

        options = []
        listed: dict[str, int] = defaultdict(int)
        for (roleset, particles), found in classes.items():
            name = roleset.rpartition(".")[0]
            letters = "".join(letter for letter in CLASSES if letter in found)
            is_namesake = _named(roleset).lemma in lemmas
            options.append(Option(roleset, particles, letters, is_namesake, listed[name]))
            listed[name] += 1
        return options

    def at(self, words: Sequence[str], index: int) -> list[tuple[Option, int]]:
        """One option a roleset, with the distance to its particle: 0 if it needs none."""
        following = words[index + 1 : index + 1 + PARTICLE_REACH]
        found: dict[str, tuple[Option, int]] = {}
        for option in self.options(words[index]):
            if not option.particles:
                found.setdefault(option.roleset, (option, 0))
            elif all(particle in following for particle in option.particles):
                found[option.roleset] = option, 1 + following.index(option.particles[0])
        return list(found.values())
