"""What a sentence calls one whom it names: "Senator Okoro", "Ida Brandt, the mayor of Dover"."""

from collections.abc import Iterator
from typing import NamedTuple

from lsgn_srl.extraction.entities.names import Named, stem
from lsgn_srl.language.english import words
from lsgn_srl.language.parsed import NOUNS, Parsed
from lsgn_srl.structures import Span
from lsgn_srl.structures.names import PERSON, PLACE

_LONGEST_DEFINITION = 10


class Description(NamedTuple):
    """A noun and the words that narrow it, in lower case."""

    noun: str
    modifiers: frozenset[str]

    @classmethod
    def at(cls, parsed: Parsed, word: int) -> "Description":
        noun = words.FULL_TITLES.get(stem(parsed.lower[word]), parsed.lower[word])
        start = word
        while start and (
            parsed.tags[start - 1] in (*NOUNS, "ADJ", "NUM") or parsed.lower[start - 1] == "-"
        ):
            start -= 1
        return cls(noun, frozenset(parsed.lower[start:word]) - {"-"})

    def fits(self, given: "Description") -> bool:
        """ "The minister" fits "foreign minister", and "the foreign minister" no other."""
        is_lesser = not {"vice", "deputy", "former", "ex"}.isdisjoint(
            given.modifiers - self.modifiers
        )
        return self.noun == given.noun and self.modifiers <= given.modifiers and not is_lesser


def _describing_nouns(parsed: Parsed, name: Named) -> Iterator[int]:
    start, end = name.span
    before = start - 2 if parsed.word_at(start - 1) in (".", ",") else start - 1
    if before >= 0 and parsed.tags[before] in NOUNS and parsed.lower[start - 1] != ",":
        is_linked = name.span.covers(parsed.parents[before]) or before in parsed.parents[start:end]
        if is_linked and (name.kind == PERSON or parsed.tags[before] == "NOUN"):
            yield before  # "Senator Okoro", "the broadcaster Norvale"
    if stem(parsed.lower[start]) in words.TITLES and name.kind == PERSON:
        yield from (w for w in range(start, end - 1) if stem(parsed.lower[w]) in words.TITLES)
    if (
        name.kind == PLACE
        and parsed.word_at(start - 1) == "of"
        and parsed.word_at(start - 2) in words.PLACE_NOUNS
    ):
        yield start - 2
    for word in range(start, end):
        parent, relation = parsed.parents[word], parsed.relations[word]
        # In "Ida Roos of Norvale, a shipyard", a tree can hang the yard on her.
        nouns = [n for n in parsed.dependents(word, "appos") if parsed.phrase(n).start <= end + 1]
        if parent >= 0 and not name.span.covers(parent):
            is_called = relation == "nsubj" and parsed.words_under(parent, "cop") in (
                ["is"],
                ["was"],
            )
            is_denied = "not" in parsed.words_under(parent, "advmod")
            nouns += [parent] if relation == "appos" or (is_called and not is_denied) else []
        nouns += [
            other
            for noun in nouns
            for other in parsed.dependents(noun, "conj")
            if not parsed.dependents(other, "det")
        ]
        yield from (
            noun for noun in nouns if parsed.tags[noun] in NOUNS and not name.span.covers(noun)
        )


def descriptions_of(parsed: Parsed, name: Named) -> dict[int, Description]:
    """By the index of each one's noun."""
    other_names = [
        n for n in parsed.sentence.names or () if not name.span.overlaps(Span(n.start, n.end))
    ]
    nouns = (
        w
        for w in _describing_nouns(parsed, name)
        if not any(n.start <= w < n.end for n in other_names)
    )
    return {word: Description.at(parsed, word) for word in nouns}


def defined_term(parsed: Parsed, name: Named) -> str | None:
    """The "Seller" of a contract's (the "Seller"), or the short form of "Norvale Energy (NE)"."""
    following = parsed.lower[name.span.end : name.span.end + _LONGEST_DEFINITION]
    if following[:1] != ["("] or ")" not in following:
        return None
    inside = parsed.words[name.span.end + 1 : name.span.end + following.index(")")]
    marks = [place for place, word in enumerate(following[1 : 1 + len(inside)]) if word in "\"'"]
    if len(marks) == 2 and marks[1] > marks[0] + 1:
        return " ".join(inside[marks[0] + 1 : marks[1]])
    is_short_form = len(inside) == 1 and sum(map(str.isupper, inside[0])) > 1
    return (
        inside[0]
        if is_short_form and name.kind != PERSON and inside[0][0] == name.text[0]
        else None
    )
