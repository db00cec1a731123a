"""The global constraints of He et al. 2017, section 2.2.

They are defined once, here, both for A* and for counting violations.
"""

from collections.abc import Hashable, Iterable
from typing import Any

from lsgn_srl.structures import Argument, Sentence, Span, roles
from lsgn_srl.structures.syntax import constituents


class Constraint:
    """Reads one frame's spans from left to right, and counts violations as it finds them.

    One is built for each predicate. What it must remember goes in its state, which is hashable:
    the search merges prefixes whose states are equal, so the less a state holds the better.
    """

    initial_state: Hashable = None

    def __init__(self, sentence: Sentence, predicate: int) -> None:
        self.sentence = sentence
        self.predicate = predicate

    def open(self, state: Any, role: str) -> tuple[Hashable, int]:
        """A span with this role begins. Return the next state and the number of violations."""
        return state, 0

    def close(self, role: str, span: Span) -> int:
        """A span ends. Overriding this makes the search keep each open span's start apart."""
        return 0

    def finish(self, state: Any) -> int:
        """The sentence ends."""
        return 0

    def count(self, pieces: Iterable[Argument]) -> int:
        """The violations in a whole frame."""
        state, total = self.initial_state, 0
        for piece in pieces:
            state, violations = self.open(state, piece.role)
            total += violations + self.close(piece.role, piece.span)
        return total + self.finish(state)


class UniqueCoreRoles(Constraint):
    """U: each use of a core role after its first is a violation."""

    initial_state = frozenset[str]()

    def open(self, state: frozenset[str], role: str) -> tuple[Hashable, int]:
        return (state | {role}, int(role in state)) if roles.is_core(role) else (state, 0)


class ContinuationRoles(Constraint):
    """C: each ``C-X`` needs an ``X`` before it."""

    initial_state = frozenset[str]()

    def open(self, state: frozenset[str], role: str) -> tuple[Hashable, int]:
        base = roles.continued(role)
        return (state | {role}, 0) if base is None else (state, int(base not in state))


class ReferenceRoles(Constraint):
    """R: each ``R-X`` needs an ``X``, before or after it."""

    # The roles seen, and the references still without their role.
    initial_state = (frozenset[str](), ())

    def open(
        self, state: tuple[frozenset[str], tuple[str, ...]], role: str
    ) -> tuple[Hashable, int]:
        seen, waiting = state
        base = roles.referred(role)
        if base is None:
            return (seen | {role}, tuple(other for other in waiting if other != role)), 0
        return (state if base in seen else (seen, tuple(sorted((*waiting, base))))), 0

    def finish(self, state: tuple[frozenset[str], tuple[str, ...]]) -> int:
        return len(state[1])


class Syntax(Constraint):
    """Each argument is a constituent. A sentence without a tree has no violations."""

    def __init__(self, sentence: Sentence, predicate: int) -> None:
        super().__init__(sentence, predicate)
        self._tree = constituents(sentence)

    def close(self, role: str, span: Span) -> int:
        return int(self._tree is not None and not roles.is_verb(role) and span not in self._tree)


CONSTRAINTS: dict[str, type[Constraint]] = {
    "unique_core_roles": UniqueCoreRoles,
    "continuation": ContinuationRoles,
    "reference": ReferenceRoles,
    "syntax": Syntax,
}
