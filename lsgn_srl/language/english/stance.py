"""The stance of each clause of an English sentence, from its dependency tree.

A clause's own auxiliaries and negations give a claim. The clause that it hangs on then changes that
claim, from the root down, so that "did not fail to" and "denied planning to" compose.
"""

from collections.abc import Collection

from lsgn_srl.language.english.complements import (
    FAILS,
    HOLDS,
    OPEN,
    UNKNOWN,
    WANTED,
    Complements,
    complements_of,
)
from lsgn_srl.language.english.grammar import Grammar
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures.stance import ASKED, HAPPENED, INTENDED, POSSIBLE, RuledClaim

_INTENDING = frozenset("will wo 'll ll shall sha must should ought".split())
_ALLOWING = frozenset("can ca could would 'd".split())
_GUESSING = frozenset(["may", "might"])
_HEDGES = frozenset(
    "perhaps maybe possibly probably allegedly reportedly supposedly presumably purportedly "
    "likely hopefully potentially".split()
)
_CONDITIONS = frozenset("if unless whether provided lest".split())
_GRANTING = frozenset("because although though whereas since".split())
_EXCLUDING = frozenset(["without", "instead", "rather"])
# Of two modes, the later one here is that of the whole.
_STRENGTH = (HAPPENED, INTENDED, POSSIBLE, ASKED)


def _weaker(*modes: str) -> str:
    return max(modes, key=_STRENGTH.index)


def _implied(signs: str, outer: RuledClaim, own: RuledClaim) -> RuledClaim:
    """The claim of a complement, under a predicate that has these `Complements` signs."""
    if signs == HOLDS + HOLDS:
        return own
    sign = signs[outer.is_negative]
    mode = {WANTED: INTENDED, OPEN: POSSIBLE}.get(sign, HAPPENED)
    is_sure = outer.is_sure or sign != HOLDS
    is_negative, is_reversed = (
        own.is_negative != (sign == FAILS),
        outer.is_negative and sign == HOLDS,
    )
    return RuledClaim(_weaker(outer.mode, mode, own.mode), is_negative, is_sure, is_reversed)


class Stances(Grammar):
    """``negated`` has the heads that their frames show to be negated, where the tree may not."""

    def __init__(self, parsed: Parsed, negated: Collection[int] = ()) -> None:
        super().__init__(parsed)
        self._negated = {self.clause_of(word) for word in negated}
        self._claims: dict[int, RuledClaim] = {}

    def of(self, word: int) -> RuledClaim:
        """An auxiliary or a copula has the claim of its clause."""
        head = self.clause_of(word)
        if head not in self._claims:
            self._claims[head] = RuledClaim(
                POSSIBLE, is_sure=False
            )  # A model's tree can have a cycle.
            self._claims[head] = self._claim(head)
        return self._claims[head]

    def is_hedged(self, head: int) -> bool:
        """By "may", "perhaps", "allegedly" and their like."""
        return not (
            _GUESSING.isdisjoint(self.auxiliaries(head))
            and _HEDGES.isdisjoint(self.words_under(head, "advmod"))
        )

    def _own(self, head: int) -> RuledClaim:
        auxiliaries = self.auxiliaries(head)
        is_negative = head in self._negated or self.is_negated(head)
        if self.is_hedged(head) or auxiliaries[:2] == ["must", "have"]:
            return RuledClaim(POSSIBLE, is_negative)
        if not _INTENDING.isdisjoint(auxiliaries):
            return RuledClaim(INTENDED, is_negative)
        is_had = "'d" in auxiliaries and len(auxiliaries) == 1 and not self.is_base_form(head)
        if not _ALLOWING.isdisjoint(auxiliaries) and not is_had:
            # "Could not" and "would not" deny, though "could" and "would" do not affirm.
            return RuledClaim(INTENDED if is_negative else POSSIBLE, is_negative)
        return RuledClaim(HAPPENED, is_negative)

    def _claim(self, head: int) -> RuledClaim:
        own, first = self._own(head), self.first_conjunct(head)
        if first != head and self.shares_auxiliaries(head, first):
            shared = self.of(first)
            is_contrast = self.conjunction(head) == "but" and self.is_negated(first)
            is_negative = own.is_negative or (shared.is_negative and not is_contrast)
            return RuledClaim(_weaker(shared.mode, own.mode), is_negative, shared.is_sure)
        marks = {*(self.marks(head) or self.marks(first))}
        relation, governor = self.relations[first], self.parents[first]
        if governor < 0 or (relation in ("dep", "root", "conj") and not marks):
            return self._main_clause(head, own)
        if marks & {"if", "whether"} and relation == "ccomp":
            return RuledClaim(ASKED)
        is_supposed = bool(marks & _CONDITIONS) or marks >= {"as", "though"}
        if is_supposed or (relation == "advcl" and self.is_inverted(head)):
            return RuledClaim(POSSIBLE)
        if marks & _EXCLUDING and self.is_gerund(head):
            return RuledClaim(HAPPENED, not own.is_negative)
        if "to" in marks and not self.is_gerund(head):
            return self._infinitive(head, own, relation, governor)
        if self.is_gerund(head):
            return self._gerund(own, relation, governor, marks)
        if relation in ("ccomp", "xcomp") or (marks == {"that"} and relation != "acl"):
            return self._complement(head, own, governor)
        return self._side_clause(head, own, governor)

    def _main_clause(self, head: int, own: RuledClaim) -> RuledClaim:
        if self.is_question(head):
            return RuledClaim(ASKED)
        return own._replace(mode=INTENDED) if self.is_command(head) else own

    def _entry(self, governor: int) -> Complements:
        return complements_of(self.lemma(governor))

    def _infinitive(self, head: int, own: RuledClaim, relation: str, governor: int) -> RuledClaim:
        outer, entry = self.of(governor), self._entry(governor)
        signs = entry.passive_to if self.is_passive(governor) else entry.to
        if self.dependents(governor, "obj") or self.dependents(head, "nsubj"):
            signs = entry.object_to
        if self.tags[governor] == "NOUN":  # A decision or an effort is no deed, but a failure is.
            signs = entry.to if entry.to[0] == FAILS else UNKNOWN
            outer = RuledClaim(is_negative=self.is_negative_phrase(governor))
        elif self.lemma(governor) == "have":
            is_past = self.words[governor] == "had" and not outer.is_negative
            signs = HOLDS + OPEN if is_past else WANTED + OPEN
        elif self.words[governor] in ("going", "gon", "got", "supposed", "about"):
            signs = WANTED + FAILS
        elif relation == "advcl" and self.tags[governor] != "ADJ":  # A purpose.
            signs = UNKNOWN
        elif signs == UNKNOWN:
            signs = entry.to
        if signs != UNKNOWN:
            return _implied(signs, outer, own)
        is_aim = relation in ("advcl", "acl") and self.tags[governor] != "ADJ"
        return RuledClaim(INTENDED, own.is_negative, is_sure=is_aim or own.is_negative)

    def _gerund(self, own: RuledClaim, relation: str, governor: int, marks: set[str]) -> RuledClaim:
        outer, signs = self.of(governor), self._entry(governor).gerund
        if "from" in marks and signs != UNKNOWN and self.tags[governor] == "VERB":
            return _implied(FAILS + OPEN, outer, own)
        if signs == UNKNOWN and self._entry(governor).that[0] == FAILS:
            signs = self._entry(governor).that
        if relation in ("xcomp", "ccomp", "obj") and not marks and signs != UNKNOWN:
            return _implied(signs, outer, own)
        if own.is_negative:
            return own
        # "We will win by working" is as unreal as the winning.
        is_means = relation == "advcl" and marks <= {"by", "while"} and not outer.is_negative
        if is_means and outer.mode != HAPPENED:
            return outer
        return RuledClaim(_weaker(outer.mode, own.mode).replace(HAPPENED, POSSIBLE), is_sure=False)

    def _complement(self, head: int, own: RuledClaim, governor: int) -> RuledClaim:
        outer, entry = self.of(governor), self._entry(governor)
        if self.is_bare(head) and self.lemma(governor) in ("let", "make", "help", "have"):
            return _implied(HOLDS + FAILS, outer, own)
        if self.is_question(head):
            return RuledClaim(ASKED)
        if self.is_subjunctive(head) or (self.is_command(head) and entry.reports != UNKNOWN):
            return own._replace(mode=INTENDED)
        signs = HOLDS + OPEN if entry.that == UNKNOWN else entry.that
        if entry.reports != UNKNOWN and not outer.is_negative:
            if self.auxiliaries(head)[:1] == ["would"] and "have" not in self.auxiliaries(head):
                own = own._replace(mode=INTENDED)  # The past of "will".
            # "I must say that", "by saying that" and "it may be noted that" all affirm it.
            if outer.mode == INTENDED or not outer.is_sure or self._is_impersonal(governor):
                outer = RuledClaim()
        claim = _implied(signs, outer, own)
        is_known = entry.that != UNKNOWN or entry.reports != UNKNOWN or own != RuledClaim()
        return claim if is_known else RuledClaim(_weaker(claim.mode, POSSIBLE), is_sure=False)

    def _is_impersonal(self, head: int) -> bool:
        has_modal = not _GUESSING.isdisjoint(self.auxiliaries(head))
        return has_modal and self.is_passive(head) and self.words_under(head, "nsubj") == ["it"]

    def _side_clause(self, head: int, own: RuledClaim, governor: int) -> RuledClaim:
        """A clause in the present tense, or with none, can be as unreal as the one it is in."""
        if own != RuledClaim() or self.is_past(head) or not _GRANTING.isdisjoint(self.marks(head)):
            return own
        is_time = {"when", "until", "once"} & {*self.words_under(head, "mark", "advmod")}
        if self.relations[head] == "advcl" and is_time and self.of(governor).mode != HAPPENED:
            return RuledClaim(POSSIBLE)
        return RuledClaim(POSSIBLE, is_sure=False)
