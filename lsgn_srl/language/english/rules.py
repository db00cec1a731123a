"""English, for which the rules can say the most."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from lsgn_srl.language.english import boundaries, clauses, words
from lsgn_srl.language.english.lemmas import lemma_of, readings
from lsgn_srl.language.english.reports import find_reports
from lsgn_srl.language.english.rolesets import has_class
from lsgn_srl.language.english.stance import Stances
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Attribution, Rules
from lsgn_srl.structures import Argument, Frame, Span, roles
from lsgn_srl.structures.stance import RuledClaim

# VerbNet's classes of weather, and of beginning, going on with and completing.
_WEATHER, _PHASES = ("57",), ("55.1", "55.2", "55.3", "55.5")
_CARRYING_OUT = frozenset(
    "conduct carry_out undertake perform launch plan finalize attempt execute".split()
)
_ATTEMPTS = frozenset(
    "ability aim attempt authority bid capacity chance decision desire duty effort goal hope "
    "intent intention need obligation opportunity plan potential power purpose responsibility "
    "right way".split()
)


@lru_cache(maxsize=8)
def _stances(parsed: Parsed) -> Stances:
    frames = parsed.sentence.frames
    return Stances(parsed, [f.predicate for f in frames if clauses.is_negated(parsed, f)])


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

    def is_a_phase(self, frame: Frame) -> bool:
        return has_class(frame.roleset, _PHASES)

    def lends_its_subject(self, frame: Frame) -> bool:
        return frame.lemma in _CARRYING_OUT or self.is_a_phase(frame)

    def is_an_attempt(self, parsed: Parsed, noun: int) -> bool:
        return lemma_of(parsed.lower[noun], "n") in _ATTEMPTS

    def is_undecided(self, parsed: Parsed, frame: Frame) -> bool:
        return clauses.is_negative_comparison(parsed, frame)

    def claim(self, parsed: Parsed, frame: Frame) -> RuledClaim | None:
        if not parsed.has_tree:
            return None
        if frame.pos == "verb":  # A light verb comes first, and carries the clause.
            return _stances(parsed).of(min([frame.predicate, *(v.start for v in frame.verb)]))
        is_predicated = frame.pos == "adjective" and parsed.dependents(frame.predicate, "cop")
        return _stances(parsed).of(frame.predicate) if is_predicated else None

    def is_past(self, parsed: Parsed, frame: Frame) -> bool:
        grammar = _stances(parsed)
        verb = min([frame.predicate, *(piece.start for piece in frame.verb)])
        return grammar.is_past(grammar.first_conjunct(grammar.clause_of(verb)))

    def reports(self, parsed: Parsed) -> Sequence[Attribution]:
        return find_reports(parsed)

    def is_empty_pronoun(self, parsed: Parsed, word: int) -> bool:
        if parsed.lower[word] != "it":
            return False
        if parsed.relations[word] == "dep":  # The tree's name for an expletive.
            return True
        verb = parsed.parents[word]
        frames = map(parsed.frames.get, (verb, *parsed.dependents(verb, "xcomp")))
        is_weather = any(frame and has_class(frame.roleset, _WEATHER) for frame in frames)
        return parsed.relations[word] == "nsubj" and is_weather
