"""What to count an argument as: its head, with the rest of its name or compound."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from lsgn_srl.entities.mentions import Parsed
from lsgn_srl.entities.pronouns import PronounResolver
from lsgn_srl.language.detection import ENGLISH
from lsgn_srl.language.english import names
from lsgn_srl.language.lemmas import verb_lemma
from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Span
from lsgn_srl.structures.document import Document
from lsgn_srl.structures.trees import head_of

#: Between several values in one cell.
SEPARATOR = "; "
_LONGEST_PERSON = 4


class _Name(NamedTuple):
    """ "Ms Ada Okafor" has the title "Ms" and the words "Ada" and "Okafor"."""

    title: str
    words: tuple[str, ...]
    text: str

    @property
    def gender(self) -> str | None:
        return names.GENDERED_TITLES.get(self.title.lower().rstrip("."))


def _name(parsed: Parsed, head: int, language: str) -> _Name:
    start, end = parsed.compound(head)
    title = ""
    while start + 1 < end and parsed.tags[start] in ("NOUN", "PUNCT") and start < head:
        start += 1  # "transport minister Ada Okafor"
    while language == ENGLISH and start + 1 < end and names.is_title(parsed.words[start]):
        title, start = title or parsed.words[start], start + 1
    if language == ENGLISH and parsed.words[end : end + 1] == ("of",) and not title:
        owner = parsed.parents[end]  # "Bank of England"
        if owner > end and parsed.tags[owner] == "PROPN" and parsed.parents[owner] == head:
            end = parsed.compound(owner).end
    return _Name(title, parsed.words[start:end], parsed.sentence.text_of(Span(start, end)))


def _common_noun(parsed: Parsed, head: int) -> str:
    """In lower case, but for the names and the acronyms in it."""
    span = parsed.compound(head)
    text, is_shouted = parsed.sentence.text_of(span), parsed.sentence.typed_text.isupper()
    lowered = text.lower()
    for word, tag in zip(parsed.words[slice(*span)], parsed.tags[slice(*span)], strict=True):
        if tag == "PROPN" or (word.isupper() and len(word) > 1 and not is_shouted):
            lowered = lowered.replace(word.lower(), word, 1)
    return lowered


class ShortForms:
    """Those of one document's sentences, which are known by their index."""

    def __init__(
        self,
        sentences: Mapping[int, Parsed],
        document: Document,
        language: str,
        aliases: Mapping[str, str],
        resolver: PronounResolver | None,
    ) -> None:
        self._sentences, self._speaker, self._language = sentences, document.speaker, language
        self._aliases = aliases
        self._resolver = resolver if language == ENGLISH else None

    @cached_property
    def _bearers(self) -> dict[str, set[_Name]]:
        """For a word, the names of people that end in it or, if they are longer, start with it."""
        found = defaultdict(set)
        for parsed in self._sentences.values():
            for word, tag in enumerate(parsed.tags):
                if tag == "PROPN" and parsed.heads_a_noun(word):
                    name = _name(parsed, word, self._language)
                    if self._may_be_a_person(name):
                        found[name.words[0]].add(name)
                        found[name.words[-1]].add(name)
        return found

    def _may_be_a_person(self, name: _Name) -> bool:
        if len(name.words) > _LONGEST_PERSON or any(word.islower() for word in name.words):
            return False
        is_english = self._language == ENGLISH
        return bool(name.title) or not is_english or names.can_be_given_name(name.words[0])

    def _full_name(self, name: _Name) -> str:
        """ "Okafor" is "Ada Okafor", unless two people share the name."""
        if len(name.words) > 1:
            return name.text
        bearers = self._bearers.get(name.words[0], set())
        if len({bearer.gender for bearer in bearers} - {None}) > 1:
            return f"{name.title} {name.text}".strip()
        full = {bearer.words: bearer.text for bearer in bearers if len(bearer.words) > 1}
        if len(full) != 1:
            return name.text
        [(words, text)] = full.items()
        # "Oxford" is not short for "Oxford University", though "Ada" is for "Ada Okafor".
        is_thing = words[-1] != name.words[0] and (
            self._language != ENGLISH or names.is_word(words[-1])
        )
        return name.text if is_thing else text

    def _noun(self, index: int, head: int) -> str:
        parsed = self._sentences[index]
        if parsed.tags[head] == "PROPN":
            return self._full_name(_name(parsed, head, self._language))
        return _common_noun(parsed, head)

    def _entity(self, index: int, head: int, is_plural: bool) -> tuple[str, ...]:
        """What a pronoun would be called, if it stood for this noun."""
        others = self._sentences[index].dependents(head, "conj") if is_plural else ()
        return tuple(self._noun(index, word) for word in (head, *others))

    @cached_property
    def _referents(self) -> Mapping[tuple[int, int], tuple[str, ...]]:
        return self._resolver.resolve(self._sentences, self._entity) if self._resolver else {}

    def _part(self, index: int, head: int, span: Span) -> Sequence[str]:
        parsed = self._sentences[index]
        word = normalize(parsed.words[head]).lower()
        if self._language == ENGLISH:
            if word in names.SPEAKER and self._speaker and not parsed.is_quoted(head):
                return [self._speaker]
            if word in names.PRONOUNS:
                return self._referents.get((index, head), [word])
            if word == "i":
                return ["I"]
            if word == "'s" and parsed.words[head - 1].lower() == "let":
                return ["us"]
        # In "he is a doctor", "a doctor" has a copula outside it, and is no clause.
        copulas = list(filter(span.covers, parsed.dependents(head, "cop")))
        if copulas or parsed.tags[head] in ("VERB", "AUX"):
            return [self._lemma(parsed, [head, *copulas])]
        return [self._noun(index, head)]

    def _lemma(self, parsed: Parsed, predicates: Sequence[int]) -> str:
        lemmas = {frame.predicate: frame.lemma for frame in parsed.sentence.frames}
        known = (lemmas.get(word) for word in predicates)
        return next(filter(None, known), None) or verb_lemma(
            parsed.words[predicates[-1]], self._language
        )

    def of(self, index: int, span: Span) -> str | None:
        """``None`` for a sentence without a tree."""
        if (parsed := self._sentences.get(index)) is None:
            return None
        head = head_of(*span, parsed.tree)
        heads = [head, *filter(span.covers, parsed.dependents(head, "conj"))]
        parts = (part for word in heads for part in self._part(index, word, span))
        return SEPARATOR.join(dict.fromkeys(self._aliases.get(p.lower(), p) for p in parts))
