"""What to count an argument as: its name, or its head with the rest of its compound."""

from collections.abc import Container, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from lsgn_srl.extraction.entities import quotations
from lsgn_srl.extraction.entities.actors import actors
from lsgn_srl.extraction.entities.aliases import fold
from lsgn_srl.extraction.entities.cast import Cast
from lsgn_srl.extraction.entities.pronouns import Antecedent, PronounResolver
from lsgn_srl.extraction.entities.turns import turns
from lsgn_srl.language.parsed import VERBS, Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures import Span
from lsgn_srl.structures.trees import head_of

#: Between several values in one cell.
SEPARATOR = "; "


class Entity(NamedTuple):
    short: str | None = None
    #: That of its name, or of all its names.
    kind: str | None = None


def _common_noun(
    parsed: Parsed, rules: Rules, head: int, span: Span | None, capitalised: Container[str]
) -> str:
    """In lower case, but for names, acronyms, and words that the text gives a capital."""
    start, end = parsed.compound(head)
    if span is not None and parsed.word_at(span.end) == "-":  # The life of "life-saving".
        end = min(end, span.end)
    if parsed.tags[head] == "SYM":  # "$5 million"
        while end < len(parsed.words) and parsed.tags[end] == "NUM":
            end += 1
    text = parsed.sentence.text_of(Span(start, end))
    if text.islower() or rules.capitalises_nouns:
        return text
    lowered, is_shouted = text.lower(), text.isupper() and parsed.sentence.typed_text.isupper()
    for index, word in enumerate(parsed.words[start:end], start):
        has_capital = word in capitalised and not parsed.is_in_title_case
        is_acronym = word.isupper() and len(word) > 1 and not is_shouted
        if parsed.tags[index] == "PROPN" or has_capital or is_acronym:
            lowered = lowered.replace(word.lower(), word, 1)
    return lowered


class ShortForms:
    """Those of one document's sentences, which are known by their index."""

    def __init__(
        self,
        sentences: Mapping[int, Parsed],
        rules: Rules,
        speaker: str | None = None,
        aliases: Mapping[str, str] | None = None,
        resolver: PronounResolver | None = None,
    ) -> None:
        self._sentences, self._rules, self._speaker = sentences, rules, speaker
        self._aliases, self._resolver = aliases or {}, resolver if rules.is_fully_read else None
        self._cast = Cast(sentences, rules)
        #: Those that have been asked for, by the index of a sentence and a span of its words.
        self.known: dict[tuple[int, Span], Entity] = {}

    @cached_property
    def _speakers(self) -> dict[tuple[int, int], quotations.Speaker]:
        return quotations.speakers(self._sentences, self._rules)

    def speaker_of(self, index: int, word: int) -> quotations.Speaker | None:
        """Who speaks the quotation that holds this word."""
        number = self._sentences[index].quotation(word)
        return None if number is None else self._speakers.get((index, number))

    @cached_property
    def _turns(self) -> dict[int, quotations.Speaker]:
        return turns(self._sentences)

    @cached_property
    def _capitalised(self) -> set[str]:
        """The words that the text writes with a capital in mid-sentence."""
        return {
            word
            for parsed in self._sentences.values()
            if not parsed.is_in_title_case
            for before, word in pairwise(parsed.words)
            if word[0].isupper() and (before[-1].isalnum() or before in ",-")
        }

    def _noun(self, index: int, head: int, span: Span | None = None) -> Entity:
        if actor := self._cast.actor_at(index, head):
            return Entity(actor.name.text, actor.name.kind)
        return Entity(
            _common_noun(self._sentences[index], self._rules, head, span, self._capitalised)
        )

    def _actors(self, index: int, head: int, span: Span) -> list[int]:
        if span.end - span.start == 1:
            return [head]
        parsed, names = self._sentences[index], self._cast.names_within(index, span)
        if not names and not parsed.dependents(head, "conj", "nmod"):
            return [head]
        return actors(parsed, self._rules, head, span, names)

    def _antecedent(self, index: int, head: int, is_plural: bool) -> Antecedent:
        """What a pronoun would be called, if it stood for this noun."""
        parsed = self._sentences[index]
        if is_plural and parsed.relations[head] == "conj" and parsed.parents[head] >= 0:
            first = parsed.parents[head]  # "They" is not the last of "Rosa and Ivan".
            head = (
                first if parsed.heads_a_noun(first) and self._cast.actor_at(index, head) else head
            )
        heads = self._actors(index, head, parsed.phrase(head))[: None if is_plural else 1]
        actor = self._cast.actor_at(index, heads[0])
        gender = (actor and actor.gender) or self._rules.gender(parsed.lower[head])
        return Antecedent(tuple(dict.fromkeys(self._noun(index, word) for word in heads)), gender)

    @cached_property
    def _referents(self) -> Mapping[tuple[int, int], Sequence[Entity]]:
        if self._resolver is None:
            return {}
        return self._resolver.resolve(self._sentences, self._rules, self._cast, self._antecedent)

    def _pronoun(self, index: int, head: int, pronoun: str) -> Sequence[Entity]:
        if pronoun != self._rules.speaker:
            is_resolved = pronoun in PronounResolver.PRONOUNS
            return (is_resolved and self._referents.get((index, head))) or [Entity(pronoun)]
        if self._sentences[index].quotation(head) is None:
            turn = self._turns.get(index)
            return [self.at(*turn) if turn else Entity(self._speaker or pronoun)]
        speaker = self.speaker_of(index, head)
        if speaker is None or self._sentences[speaker.sentence].quotation(speaker.word) is not None:
            return [Entity(pronoun)]
        return [self.at(*speaker)]

    def _part(self, index: int, head: int, span: Span) -> Sequence[Entity]:
        parsed = self._sentences[index]
        word = (
            "us"
            if parsed.lower[head] == "'s" and parsed.word_at(head - 1) == "let"
            else parsed.lower[head]
        )
        if word in self._rules.pronouns and parsed.words[head] not in ("US", "IT"):
            return self._pronoun(index, head, self._rules.pronouns[word])
        # In "he is a doctor", "a doctor" has a copula outside it, and is no clause.
        copulas = [word for word in parsed.dependents(head, "cop") if span.covers(word)]
        if (copulas or parsed.tags[head] in VERBS) and not self._is_named(index, head, span):
            frames = filter(None, map(parsed.frames.get, (head, *copulas)))
            lemma = next((frame.lemma for frame in frames if frame.lemma), None)
            return [Entity(lemma or self._rules.verb_lemma(parsed, [head, *copulas][-1]))]
        return [self._noun(index, head, span)]

    def _is_named(self, index: int, head: int, span: Span) -> bool:
        """Whether a word that the tree takes for a verb is part of a name."""
        is_verb = self._sentences[index].tags[head] in VERBS
        return is_verb and any(n.span.covers(head) for n in self._cast.names_within(index, span))

    def _find(self, index: int, head: int, span: Span) -> Entity:
        heads = self._actors(index, head, span)
        parts = [part for head in heads for part in self._part(index, head, span)]
        if self._aliases:
            parts = [Entity(self._aliases.get(fold(s or ""), s), kind) for s, kind in parts]
        if len(parts) == 1:
            return parts[0]
        kinds = {part.kind for part in parts}
        short = SEPARATOR.join(dict.fromkeys(part.short or "" for part in parts))
        return Entity(short, kinds.pop() if len(kinds) == 1 else None)

    def of(self, index: int, span: Span) -> Entity:
        """It is empty for a sentence without a tree."""
        if (found := self.known.get((index, span))) is None:
            parsed = self._sentences[index]
            found = (
                self._find(index, head_of(*span, parsed.tree), span)
                if parsed.has_tree
                else Entity()
            )
            self.known[index, span] = found
        return found

    def at(self, index: int, word: int) -> Entity:
        """That of the phrase that a word heads, such as a claim's doer or its source."""
        parsed = self._sentences[index]
        word = parsed.head_of_compound(word)
        span = parsed.noun_phrase(word)
        if (found := self.known.get((index, span))) is None:
            found = self.known[index, span] = self._find(index, word, span)
        return found
