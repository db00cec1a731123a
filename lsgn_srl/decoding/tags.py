"""From a tagger's log-probabilities to a frame, by the method that the settings name."""

import logging
import math
import pkgutil
from collections.abc import Mapping, Sequence
from dataclasses import replace

from lsgn_srl.decoding.astar import HARD, Decoded, astar
from lsgn_srl.decoding.constraints import CONSTRAINTS, Constraint
from lsgn_srl.decoding.viterbi import LogProbabilities, tag_names, viterbi
from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures import Frame, Sentence, bio
from lsgn_srl.structures.roles import VERB

logger = logging.getLogger(__name__)

METHODS = ("greedy", "viterbi", "astar")
BIO = "bio"
# Finite, so that a valid sequence always exists.
_UNANCHORED = -1e4


class MissingConstraint(SrlError):
    """Its module may be a plugin that has not been imported yet."""


def _constraint_class(name: str) -> type[Constraint]:
    try:
        found = CONSTRAINTS.get(name) or (pkgutil.resolve_name(name) if "." in name else None)
    except (ImportError, AttributeError, ValueError) as error:
        raise MissingConstraint(f"cannot import the constraint {name!r}: {error}") from None
    if not (isinstance(found, type) and issubclass(found, Constraint)):
        known = ", ".join([BIO, *CONSTRAINTS])
        raise SrlError(f"{name!r} is no constraint: use {known}, or a Constraint's dotted path")
    return found


def _penalty(name: str, setting: float | str) -> float:
    try:
        penalty = HARD if setting == "hard" else float(setting)
    except (TypeError, ValueError):
        penalty = math.nan
    if not penalty >= 0:
        raise SrlError(f'the penalty of {name} must be "hard" or a number from 0 up: {setting!r}')
    return penalty


class TagDecoder:
    """Decodes one predicate at a time.

    Args:
        constraints: For A*: each constraint's name, or its class's dotted path, with ``"hard"`` or
            a penalty. ``bio`` is hard unless it is listed.
        anchor_verb: Make the predicate's own token the start of V, which the paper does not.
    """

    def __init__(
        self,
        roles: Sequence[str],
        *,
        method: str = "viterbi",
        constraints: Mapping[str, float | str] | None = None,
        max_agenda: int = 100_000,
        anchor_verb: bool = True,
    ) -> None:
        if method not in METHODS:
            raise SrlError(f"unknown decoding {method!r}; choose from {', '.join(METHODS)}")
        if constraints and method != "astar":
            raise SrlError(f"constraints need the decoding astar, not {method}")
        self.roles, self.tags = list(roles), tag_names(roles)
        self.method, self.max_agenda, self.anchor_verb = method, max_agenda, anchor_verb
        penalties = {name: _penalty(name, value) for name, value in (constraints or {}).items()}
        self._bio_penalty = penalties.pop(BIO, HARD)
        self._constraints = [(_constraint_class(name), p) for name, p in penalties.items() if p]
        self._not_verb = [index for index, tag in enumerate(self.tags) if tag != f"B-{VERB}"]

    def _search(self, scores: LogProbabilities, sentence: Sentence, predicate: int) -> Decoded:
        if self.anchor_verb and VERB in self.roles:
            scores = scores.copy()
            scores[predicate, self._not_verb] += _UNANCHORED
        if self.method == "greedy":
            return Decoded(scores.argmax(1).tolist(), exact=True)
        if self.method == "viterbi":
            return Decoded(viterbi(scores), exact=True)
        constraints = [(kind(sentence, predicate), penalty) for kind, penalty in self._constraints]
        return astar(
            scores,
            self.roles,
            constraints,
            bio_penalty=self._bio_penalty,
            max_agenda=self.max_agenda,
        )

    def __call__(self, scores: LogProbabilities, sentence: Sentence, predicate: int) -> Frame:
        """An argument's score is the geometric mean of its tags' probabilities."""
        tags, exact = self._search(scores, sentence, predicate)
        if not exact:
            logger.warning("%s", sentence.error("A* reached max_agenda; its answer is approximate"))
        chosen = scores[range(len(tags)), tags].tolist()
        pieces = [
            replace(p, score=math.exp(sum(chosen[p.start : p.end]) / (p.end - p.start)))
            for p in bio.from_tags([self.tags[tag] for tag in tags])
        ]
        return Frame.from_pieces(predicate, pieces, score=1.0, approximate=not exact)
