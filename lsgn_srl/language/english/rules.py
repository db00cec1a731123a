"""English, for which the rules can say the most."""

from collections.abc import Iterable, Sequence

from lsgn_srl.language.english import boundaries, clauses, words
from lsgn_srl.language.english.lemmas import lemma_of, readings
from lsgn_srl.language.english.rolesets import has_class
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures import Argument, Frame, Span, roles

# VerbNet's classes of weather, and of communication.
_WEATHER, _SAYING = ("57",), ("37",)


class English(Rules):
    articles, of, whose = frozenset(["the"]), frozenset(["of"]), frozenset(["whose"])
    quantities, bodies, titles = words.QUANTITIES, words.BODIES, words.TITLES
    pronouns, speaker = words.PRONOUNS, "I"
    is_fully_read = True

    def is_word(self, word: str) -> bool:
        return bool(readings(word))

    def gender(self, word: str) -> str | None:
        return words.genders().get(word)

    def sentence_starts(self, text: str, offsets: Sequence[Span]) -> Iterable[int]:
        return boundaries.sentence_starts(text, offsets)

    def verb_lemma(self, parsed: Parsed, verb: int) -> str:
        return lemma_of(parsed.lower[verb], "v")

    def modal(self, text: str) -> str:
        return clauses.full_modal(text)

    def is_relative(self, parsed: Parsed, piece: Argument) -> bool:
        word = parsed.lower[piece.start]
        if piece.end - piece.start > 1 or word not in clauses.RELATIVES:
            return False
        # In "asked who left", the word before is a predicate and no antecedent.
        is_question = piece.start - 1 in parsed.frames
        return bool(roles.referred(piece.role)) or (word != "that" and not is_question)

    def is_negated(self, parsed: Parsed, frame: Frame) -> bool:
        return clauses.is_negated(parsed, frame)

    def is_active(self, parsed: Parsed, frame: Frame) -> bool:
        return not clauses.is_passive(parsed, frame)

    def has_no_agent(self, frame: Frame) -> bool:
        return clauses.has_no_agent(frame.roleset)

    def is_past(self, parsed: Parsed, frame: Frame) -> bool:
        return clauses.is_past(parsed, min([frame.predicate, *(one.start for one in frame.verb)]))

    def is_saying(self, frame: Frame) -> bool:
        return frame.pos == "verb" and has_class(frame.roleset, _SAYING)

    def is_empty_pronoun(self, parsed: Parsed, word: int) -> bool:
        if parsed.lower[word] != "it":
            return False
        if parsed.relations[word] == "dep":  # The tree's name for an expletive.
            return True
        verb = parsed.parents[word]
        frames = map(parsed.frames.get, (verb, *parsed.dependents(verb, "xcomp")))
        is_weather = any(frame and has_class(frame.roleset, _WEATHER) for frame in frames)
        return parsed.relations[word] == "nsubj" and is_weather
