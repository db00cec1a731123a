"""Constrained A* over tag prefixes (He et al. 2017, equations 17 and 18).

A prefix's priority is its log-probability, less its penalties, plus the best tag's log-probability
at each later position. Measured from the greedy sequence that is a cost which only grows: the sum
of each tag's shortfall from the best tag, and of the penalties. So the first complete sequence to
leave the agenda is the best, and of prefixes that reach the same state only the first matters.

Successors enter the agenda one at a time, from the likeliest tag down, and their penalties are
found only when they leave it.
"""

import math
from collections.abc import Hashable, Sequence
from heapq import heappop, heappush, nsmallest
from itertools import count
from typing import NamedTuple, Optional

from lsgn_srl.decoding.constraints import Constraint
from lsgn_srl.decoding.viterbi import LogProbabilities, continues, is_inside
from lsgn_srl.structures import Span

HARD = math.inf
_FALLBACK_WIDTH = 8


class Decoded(NamedTuple):
    tags: list[int]
    #: False if the agenda reached its bound: the tags then are valid, but perhaps not the best.
    exact: bool


class _State(NamedTuple):
    """All that the rest of the search can depend on."""

    length: int
    open_tag: int  # The B tag of the open span, or 0.
    open_start: int
    memories: tuple[Hashable, ...]


class _Prefix(NamedTuple):
    cost: float
    state: _State
    tag: int = 0
    parent: Optional["_Prefix"] = None

    def tags(self) -> list[int]:
        tags, prefix = [], self
        while prefix.parent is not None:
            tags.append(prefix.tag)
            prefix = prefix.parent
        return tags[::-1]


class _Search:
    def __init__(
        self,
        scores: LogProbabilities,
        roles: Sequence[str],
        constraints: Sequence[tuple[Constraint, float]],
        bio_penalty: float,
    ) -> None:
        self.length, self.roles = len(scores), roles
        self.constraints, self.bio_penalty = constraints, bio_penalty
        self.closers = [c for c in constraints if type(c[0]).close is not Constraint.close]
        shortfalls = scores.max(1, keepdims=True).astype(float) - scores
        self.shortfalls: list[list[float]] = shortfalls.tolist()
        self.ranked: list[list[int]] = shortfalls.argsort(1, kind="stable").tolist()
        self.root = _Prefix(0.0, _State(0, 0, 0, tuple(c.initial_state for c, _ in constraints)))

    def _closing_cost(self, state: _State) -> float:
        if not state.open_tag:
            return 0.0
        role, span = self.roles[state.open_tag // 2], Span(state.open_start, state.length)
        return sum(_charge(c.close(role, span), penalty) for c, penalty in self.closers)

    def stopping_cost(self, state: _State) -> float:
        """The penalties still to come if no further span opens."""
        pairs = zip(self.constraints, state.memories, strict=True)
        finishing = sum(_charge(c.finish(memory), penalty) for (c, penalty), memory in pairs)
        return self._closing_cost(state) + finishing

    def extend(self, prefix: _Prefix, tag: int) -> _Prefix:
        before = prefix.state
        cost = prefix.cost + self.shortfalls[before.length][tag]
        if continues(before.open_tag, tag):
            state = before._replace(length=before.length + 1)
        else:
            cost += self._closing_cost(before) + _charge(is_inside(tag), self.bio_penalty)
            memories = list(before.memories)
            for slot, (constraint, penalty) in enumerate(self.constraints if tag else ()):
                memories[slot], found = constraint.open(memories[slot], self.roles[(tag - 1) // 2])
                cost += _charge(found, penalty)
            start = before.length if tag and self.closers else 0
            state = _State(before.length + 1, tag - is_inside(tag), start, tuple(memories))
        if state.length == self.length:
            cost += self.stopping_cost(state)
        return _Prefix(cost, state, tag, prefix)

    def best(self, max_agenda: int) -> _Prefix | None:
        # An entry is a prefix and the rank of the tag to try next; or, with the rank -1, a prefix
        # that waits for its turn. Of equal costs the longest goes first.
        serial = count()
        agenda = [(0.0, 0, next(serial), self.root, -1)]
        settled: set[_State] = set()

        def offer(prefix: _Prefix, rank: int) -> None:
            position, cost = prefix.state.length, prefix.cost
            if rank >= 0:
                cost += self.shortfalls[position][self.ranked[position][rank]]
            if cost < HARD:
                heappush(agenda, (cost, -position, next(serial), prefix, rank))

        for _ in range(max_agenda):
            if not agenda:
                break
            cost, _, _, prefix, rank = heappop(agenda)
            if rank >= 0:
                ranked = self.ranked[prefix.state.length]
                if rank + 1 < len(ranked):
                    offer(prefix, rank + 1)
                prefix = self.extend(prefix, ranked[rank])
                if prefix.cost > cost:
                    offer(prefix, -1)
                    continue
            if prefix.state.length == self.length:
                return prefix
            if prefix.state not in settled:
                settled.add(prefix.state)
                offer(prefix, 0)
        return None

    def approximate(self) -> _Prefix:
        """A narrow beam, which always holds a prefix that O tags alone can complete."""
        beam = [self.root]
        for ranked in self.ranked:
            tags = dict.fromkeys([*ranked[:_FALLBACK_WIDTH], 0])
            options = [self.extend(prefix, tag) for prefix in beam for tag in tags]
            options.sort(key=lambda prefix: -prefix.cost)
            merged = {prefix.state: prefix for prefix in options}.values()
            beam = nsmallest(_FALLBACK_WIDTH, merged, key=lambda prefix: prefix.cost)
            beam.append(min(merged, key=lambda p: p.cost + self.stopping_cost(p.state)))
        return min(beam, key=lambda prefix: prefix.cost)


def _charge(violations: int, penalty: float) -> float:
    return violations * penalty if violations else 0.0


def astar(
    scores: LogProbabilities,
    roles: Sequence[str],
    constraints: Sequence[tuple[Constraint, float]] = (),
    *,
    bio_penalty: float = HARD,
    max_agenda: int = 100_000,
) -> Decoded:
    """The best tags, given each constraint's penalty for a violation.

    At most ``max_agenda`` entries leave the agenda, and each adds at most two. Where the BIO
    constraint is not hard, an I tag that continues nothing opens a span.
    """
    search = _Search(scores, roles, constraints, bio_penalty)
    found = search.best(max_agenda)
    return Decoded((found or search.approximate()).tags(), exact=found is not None)
