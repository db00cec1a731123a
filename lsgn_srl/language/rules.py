"""What rows need to know of a language. This class holds for any, and each language refines it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures import Argument, Frame, Span, roles


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@lru_cache(maxsize=50_000)
def dictionary_form(word: str, code: str) -> str:
    """The word itself, in a language that simplemma has no dictionary of."""
    import simplemma

    names = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}
    try:
        return simplemma.lemmatize(word, lang=names.get(code, code))
    except ValueError:
        return word


class Rules:
    """Words are listed in lower case."""

    #: Words that deny their clause, and those that deny it from within a subject or an object.
    negations: frozenset[str] = frozenset()
    nobodies: frozenset[str] = frozenset()
    #: What stands before the verb of a denied clause in the column ``what``.
    not_word = "not"
    #: After a negation these deny nothing, as in "not only".
    undoing: frozenset[str] = frozenset()
    #: Auxiliaries of the perfect and of the future, which leave a verb active.
    active_auxiliaries: frozenset[str] = frozenset()
    articles: frozenset[str] = frozenset()
    #: Nouns that only count what follows their `of`.
    quantities: frozenset[str] = frozenset()
    of: frozenset[str] = frozenset()
    whose: frozenset[str] = frozenset()
    #: Each personal pronoun, with the form that it has as a subject.
    pronouns: Mapping[str, str] = {}
    #: The subject form of the speaker's own.
    speaker: str | None = None
    #: Titles, each with the pronoun that it calls for, if any.
    titles: Mapping[str, str | None] = {}
    #: Nouns for an organisation, such as "bank", by which a text can point back to one.
    bodies: frozenset[str] = frozenset()
    capitalises_nouns = False
    #: Whether the scorers of pronouns, and the readers of dates and sums, know this language.
    is_fully_read = False

    def __init__(self, code: str) -> None:
        self.code = code

    def is_word(self, word: str) -> bool:
        """Whether a word in lower case is known to be one, and no name."""
        return False

    def gender(self, word: str) -> str | None:
        """The pronoun that a noun or a given name calls for."""
        return None

    def sentence_starts(self, text: str, offsets: Sequence[Span]) -> Iterable[int]:
        """Among the words of one block, those that begin a sentence."""
        from sentencex import get_sentence_boundaries

        shift, word_starts = offsets[0].start, [offset.start for offset in offsets]
        block = re.sub("[\r\n\ud800-\udfff]", " ", text[shift : offsets[-1].end])
        found = get_sentence_boundaries(self.code, block)
        starts = [shift + sentence["start_index"] for sentence in found]
        # sentencex keeps a quotation whole, however many sentences it has.
        for quoted in re.finditer(r'(?<=[„“«»"])[^„“”«»"]{20,}(?=[“”«»"])', block):
            inner = get_sentence_boundaries(self.code, quoted[0])[1:]
            starts += (
                shift + quoted.start() + one["start_index"] for one in inner if one["text"].strip()
            )
        return (bisect_left(word_starts, start) for start in starts)

    def verb_lemma(self, parsed: Parsed, verb: int) -> str:
        return dictionary_form(parsed.words[verb].lower(), self.code)

    def word_class(self, parsed: Parsed, frame: Frame) -> str | None:
        return frame.pos

    def modal(self, text: str) -> str:
        return text

    def is_relative(self, parsed: Parsed, piece: Argument) -> bool:
        """Whether an argument before its predicate is a relative pronoun."""
        return bool(roles.referred(piece.role)) and piece.end - piece.start == 1

    def _negating_words(self, parsed: Parsed, frame: Frame) -> Iterable[int]:
        verb = frame.predicate
        marked = [a.start for a in frame.arguments if roles.modifier(a.role) == "NEG"]
        free = (w for w in parsed.children[verb] if parsed.relations[w] not in ("conj", "ccomp"))
        yield from (w for w in (*marked, *free) if parsed.lower[w] in self.negations)
        for argument in (a for a in frame.arguments if roles.is_core(a.role)):
            is_clause = any(parsed.tags[w] == "VERB" for w in range(*argument.span))
            first = argument.start + (parsed.tags[argument.start] == "ADP")
            if parsed.word_at(first) in self.nobodies and not is_clause:
                yield first

    def is_negated(self, parsed: Parsed, frame: Frame) -> bool:
        if not self.negations:
            return any(roles.modifier(argument.role) == "NEG" for argument in frame.arguments)
        found = self._negating_words(parsed, frame)
        return any(parsed.word_at(word + 1) not in self.undoing for word in found)

    def is_active(self, parsed: Parsed, frame: Frame) -> bool:
        """Whether an ARG1 before the verb is sure to be the subject of an active one."""
        auxiliaries = parsed.words_under(frame.predicate, "aux")
        has_subject = bool(parsed.dependents(frame.predicate, "nsubj"))
        return has_subject and self.active_auxiliaries.issuperset(auxiliaries)

    def has_no_agent(self, frame: Frame) -> bool:
        return False

    def is_past(self, parsed: Parsed, frame: Frame) -> bool:
        return False

    def is_saying(self, frame: Frame) -> bool:
        """Whether its subject can be the speaker of a quotation beside it."""
        return False

    def is_empty_pronoun(self, parsed: Parsed, word: int) -> bool:
        """Whether it stands for nothing, as in "it rained"."""
        return False
