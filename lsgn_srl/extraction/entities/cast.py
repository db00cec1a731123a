"""One record for each actor of a document. Names, descriptions and pronouns all resolve to these.

A wrong name is worse than none. So a short name joins a longer one only if their kinds agree, the
rest of the longer one cannot make it something else, and no other fits. A description takes a name
only if one actor alone has been called so.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from lsgn_srl.extraction.entities.descriptions import Description, defined_term, descriptions_of
from lsgn_srl.extraction.entities.names import Named, guessed_name, learned_names, stem
from lsgn_srl.language.english import words
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures import Span
from lsgn_srl.structures.names import ORGANISATION, PERSON

_LONGEST_PERSON, _OFTEN = 7, 4
# "The company" looks back over this many sentences for a firm.
_REACH = 4

#: A sentence's index, and a word's.
Place = tuple[int, int]


@dataclass(eq=False)
class Actor:
    """A person, an organisation or a place, under the fullest name that the document gives it."""

    name: Named
    gender: str | None
    #: What the text has called it, and where it first did.
    descriptions: dict[Description, Place] = field(default_factory=dict)

    def was_called(self, description: Description, before: Place) -> bool:
        return any(
            description.fits(one) and place < before for one, place in self.descriptions.items()
        )


def _initials(name: Named) -> str:
    return "".join(word[0] for word in name.text.split() if word[0].isupper())


def _is_within(short: Sequence[str], long: Sequence[str]) -> bool:
    """In the same order, perhaps with others between."""
    rest = iter(long)
    return all(word in rest for word in short)


def _is_short_for(short: Named, long: Named) -> bool:
    """Of the same kind, and with fewer words."""
    if long.kind != ORGANISATION:
        has_surname = short.words[-1] == long.words[-1] and _is_within(short.words, long.words)
        fits = has_surname or short.words == long.words[:1]
        # A title goes with a surname, and a given name says nothing of the gender of a surname.
        return fits and not (short.title and long.gender not in (None, short.gender))
    if len(initials := _initials(long)) > 2 and stem(short.text) == initials:
        return True
    opening, rest = long.words[: len(short.words)], long.words[len(short.words) :]
    is_firm = long.has_legal_suffix and len(short.words) > 1
    return opening == short.words and (is_firm or words.FIRM_WORDS.issuperset(rest))


class Cast:
    """The actors of some sentences, which are known by their index."""

    def __init__(self, sentences: Mapping[int, Parsed], rules: Rules) -> None:
        self._sentences, self._rules = sentences, rules
        self._learned = {
            i: learned_names(p, rules) for i, p in sentences.items() if p.sentence.names
        }
        self._by_spelling: dict[tuple[object, ...], Actor] = {}
        self._by_name: dict[tuple[str, str | None], Actor] = {}

    def names_within(self, index: int, span: Span) -> list[Named]:
        """Those that the model found."""
        return [name for name in self._learned.get(index, ()) if name.span.overlaps(span)]

    def _name_at(self, index: int, word: int) -> Named | None:
        learned = (name for name in self._learned.get(index, ()) if name.span.covers(word))
        return next(learned, None) or guessed_name(self._sentences[index], self._rules, word)

    def _mentions(self) -> Iterator[tuple[int, Named]]:
        """Each name with its sentence. Without a model of names: people, by their gender."""
        yield from ((index, name) for index, names in self._learned.items() for name in names)
        guessed = [
            (index, name)
            for index, parsed in self._sentences.items()
            if parsed.sentence.names is None
            for word, tag in enumerate(parsed.tags)
            if tag == "PROPN" and parsed.heads_a_noun(word) and (name := self._name_at(index, word))
        ]
        surnames = {name.words[-1] for _, name in guessed if name.gender}
        yield from ((i, n._replace(kind=PERSON)) for i, n in guessed if n.words[-1] in surnames)

    @cached_property
    def _by_word(self) -> dict[str, dict[tuple[object, ...], Named]]:
        """People and organisations in order, by their first word, last word and initials."""
        found: dict[str, dict[tuple[object, ...], Named]] = defaultdict(dict)
        for _, name in self._mentions():
            is_person = name.kind == PERSON and len(name.words) <= _LONGEST_PERSON
            if is_person or name.kind == ORGANISATION:
                for key in {name.words[0], name.words[-1], _initials(name).lower()}:
                    found[key].setdefault(name[1:], name)
        return found

    @cached_property
    def _sentences_of(self) -> dict[tuple[object, ...], list[int]]:
        """Where each spelling of a name occurs."""
        found: dict[tuple[object, ...], list[int]] = defaultdict(list)
        for index, name in self._mentions():
            found[name[1:]].append(index)
        return found

    def _bearer(self, surname: Named, kin: Sequence[Named]) -> Named | None:
        """The first of several namesakes, if the text goes on calling that one by the surname.

        It shows that by doing so before another comes in, or often.
        """
        uses = self._sentences_of.get(surname[1:])
        full = [other for other in kin if other.words[1:] and other.words[-1:] == surname.words]
        if surname.kind != PERSON or surname.title or not uses or not full:
            return None
        first = self._sentences_of[full[0][1:]][0]
        others = (self._sentences_of[o[1:]][0] for o in full if o.words[0] != full[0].words[0])
        second = min(others, default=first)
        is_settled = first <= uses[0] < second or (first < second and len(uses) >= _OFTEN)
        return full[0] if is_settled else None

    def _fullest(self, name: Named) -> Named:
        """ "Okafor" is "Ada Okafor". Where two people share it, it keeps its title."""
        known = {
            **self._by_word.get(stem(name.words[0]), {}),
            **self._by_word.get(name.words[-1], {}),
        }
        kin = [other for other in known.values() if name.kind in (other.kind, None)]
        if bearer := self._bearer(name, kin):
            kin = [other for other in kin if other.words[0] == bearer.words[0] or other == name]
        longer = [o for o in kin if len(o.words) > len(name.words) and _is_short_for(name, o)]
        longest = max(longer, key=lambda other: len(other.words), default=None)
        is_alone = longest and all(
            o.words == longest.words or _is_short_for(o, longest) for o in longer
        )
        namesakes = (o for o in kin if o.words[-1] == name.words[-1] and (o.title or o.words[1:]))
        is_shared = len({other.gender for other in namesakes} - {None}) > 1
        if longest and is_alone and not (is_shared and not (name.title and longest.gender)):
            fuller = self._fullest(longest)
            return fuller._replace(gender=fuller.gender or (name.gender if name.title else None))
        if is_shared and name.title and len(name.words) == 1:
            return name._replace(text=f"{name.title} {name.text}")
        return name

    def _actor(self, name: Named) -> Actor:
        if (actor := self._by_spelling.get(name[1:])) is None:
            full = self._fullest(name)
            actor = self._by_name.setdefault((full.text, full.kind), Actor(full, full.gender))
            actor.gender = actor.gender or full.gender
            self._by_spelling[name[1:]] = actor
        return actor

    @cached_property
    def _defined(self) -> dict[str, Actor | None]:
        """By a term that the text defines. One that it defines twice is nobody's."""
        found: dict[str, Actor | None] = {}
        for index, name in self._mentions():
            if term := defined_term(self._sentences[index], name):
                actor = self._actor(name)
                found[term] = actor if found.get(term, actor) is actor else None
        return found

    @cached_property
    def _described(self) -> tuple[dict[str, list[Actor]], dict[Place, Actor]]:
        """The actors by the nouns that they are called, and by the places of those nouns."""
        by_noun: dict[str, list[Actor]] = defaultdict(list)
        by_place: dict[Place, Actor] = {}
        for index, name in self._mentions():
            actor, parsed = (
                self._defined.get(name.text) or self._actor(name),
                self._sentences[index],
            )
            own = descriptions_of(parsed, name)
            by_place |= {(index, word): actor for word in own}
            if name.kind == ORGANISATION:
                bodies = (w for w in range(*name.span) if parsed.lower[w] in self._rules.bodies)
                own |= {word: Description.at(parsed, word) for word in bodies}
            for word, description in own.items():
                actor.descriptions.setdefault(description, (index, word))
                actor.gender = actor.gender or (
                    self._rules.gender(description.noun) if name.kind == PERSON else None
                )
                if actor not in by_noun[description.noun]:
                    by_noun[description.noun].append(actor)
        return by_noun, by_place

    @cached_property
    def _strangers(self) -> dict[str, list[Place]]:
        """For each noun, where it brings in someone who is not named: "a company"."""
        found = defaultdict(list)
        for index, parsed in self._sentences.items():
            for word, text in enumerate(parsed.lower):
                noun = parsed.parents[word]
                if (
                    text in words.INDEFINITE
                    and noun >= 0
                    and (index, noun) not in self._described[1]
                ):
                    found[parsed.lower[noun]].append((index, noun))
        return found

    def _last_mention(self, actor: Actor, before: Place) -> Place:
        for index in range(before[0], min(self._sentences) - 1, -1):
            for name in reversed(self._learned.get(index, ())):
                if (index, name.span.start) < before and self._actor(name) is actor:
                    return index, name.span.start
        return -1, 0

    def _recent_firms(self, index: int, head: int) -> list[Actor]:
        """ "Norvale" may be a firm, and "Congress", "Labour Party" and "FBI" are not taken for one.

        Nor is one that only helps to describe another: "Pellam, a unit of Dorrance Inc.".
        """
        found: dict[Actor, None] = {}
        for earlier in range(index - _REACH, index + 1):
            for name in self._learned.get(earlier, ()):
                parsed, actor = (
                    self._sentences[earlier],
                    self._defined.get(name.text) or self._actor(name),
                )
                described = (
                    self._described[1].get((earlier, parsed.parents[w])) for w in range(*name.span)
                )
                is_aside = any(other not in (None, actor) for other in described)
                if (
                    actor.name.kind == ORGANISATION
                    and (earlier, name.span.start) < (index, head)
                    and not is_aside
                ):
                    found[actor] = None
        return [actor for actor in found if self._may_be_a_firm(actor, is_alone=len(found) == 1)]

    def _may_be_a_firm(self, actor: Actor, *, is_alone: bool) -> bool:
        name = actor.name
        if name.has_legal_suffix or name.words[-1] in words.FIRM_WORDS:
            return True
        if any(description.noun in words.ANY_FIRM for description in actor.descriptions):
            return True
        return is_alone and not (name.text.isupper() or any(map(self._rules.is_word, name.words)))

    def _pointed_back_to(self, index: int, head: int) -> Actor | None:
        """What "the mayor" or "the company" stands for."""
        parsed = self._sentences[index]
        if parsed.words_under(head, "det") not in (["the"], ["this"]):
            return None
        if parsed.dependents(head, "nmod", "acl", "appos"):
            return None
        description, here = Description.at(parsed, head), (index, head)
        known = self._described[0].get(description.noun, ())
        fitting = [actor for actor in known if actor.was_called(description, here)]
        if description.noun in words.ANY_FIRM and not description.modifiers:
            fitting = self._recent_firms(index, head) or fitting
        if len(fitting) != 1:
            return None
        strangers = self._strangers.get(description.noun, ())
        last = self._last_mention(fitting[0], here) if strangers else here
        return None if any(last < place < here for place in strangers) else fitting[0]

    def actor_at(self, index: int, head: int) -> Actor | None:
        """The one that a noun names or describes, where that is sure."""
        parsed = self._sentences[index]
        if self._defined and (
            actor := self._defined.get(parsed.sentence.text_of(parsed.compound(head)))
        ):
            return actor
        is_learned = any(name.span.covers(head) for name in self._learned.get(index, ()))
        if self._rules.is_fully_read and not is_learned:
            # In "Ida is the mayor", the noun says what she is, and stays.
            is_said_of = bool(parsed.dependents(head, "cop"))
            beside = None if is_said_of else self._described[1].get((index, head))
            if actor := beside or (None if is_said_of else self._pointed_back_to(index, head)):
                return actor
        name = self._name_at(index, head)
        return name and (self._defined.get(name.text) or self._actor(name))
