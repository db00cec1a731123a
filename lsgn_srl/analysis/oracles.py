"""The oracle transformations of He et al. 2017, Table 4, for one predicate's spans.

Each proposes to replace predicted spans with gold ones. A proposal is taken only if it removes no
correct span, adds none that is already there, and creates no overlap.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations, product
from typing import NamedTuple

from lsgn_srl.structures import Argument, roles
from lsgn_srl.structures.sentence import in_reading_order

Spans = Sequence[Argument]


class Fix(NamedTuple):
    removed: tuple[Argument, ...]
    added: tuple[Argument, ...]


def _overlaps_any(piece: Argument, others: Iterable[Argument]) -> bool:
    return any(piece.span.overlaps(other.span) for other in others)


def _halves(whole: Argument, parts: Spans) -> Iterator[tuple[Argument, Argument]]:
    """Pairs of spans that make up ``whole``, with at most one word between them."""
    for left, right in permutations(parts, 2):
        if (left.start, right.end) == whole.span and 0 <= right.start - left.end <= 1:
            yield left, right


def _fix_labels(gold: Spans, predicted: Spans) -> Iterator[Fix]:
    return (Fix((p,), (g,)) for p, g in product(predicted, gold) if p.span == g.span)


def _move_argument(gold: Spans, predicted: Spans) -> Iterator[Fix]:
    for p, g in product(predicted, gold):
        if p.role == g.role and roles.is_core(p.role) and not p.span.overlaps(g.span):
            uses = sum(other.role == p.role for other in (*gold, *predicted))
            if uses == 2:
                yield Fix((p,), (g,))


def _merge_spans(gold: Spans, predicted: Spans) -> Iterator[Fix]:
    return (Fix(halves, (g,)) for g in gold for halves in _halves(g, predicted))


def _split_spans(gold: Spans, predicted: Spans) -> Iterator[Fix]:
    return (Fix((p,), halves) for p in predicted for halves in _halves(p, gold))


def _fix_boundary(gold: Spans, predicted: Spans) -> Iterator[Fix]:
    pairs = product(predicted, gold)
    return (Fix((p,), (g,)) for p, g in pairs if p.role == g.role and p.span.overlaps(g.span))


def _drop_argument(gold: Spans, predicted: Spans) -> Iterator[Fix]:
    return (Fix((p,), ()) for p in predicted if not _overlaps_any(p, gold))


def _add_argument(gold: Spans, predicted: Spans) -> Iterator[Fix]:
    return (Fix((), (g,)) for g in gold)


ORACLES: dict[str, Callable[[Spans, Spans], Iterator[Fix]]] = {
    "fix_labels": _fix_labels,
    "move_argument": _move_argument,
    "merge_spans": _merge_spans,
    "split_spans": _split_spans,
    "fix_boundary": _fix_boundary,
    "drop_argument": _drop_argument,
    "add_argument": _add_argument,
}


def _is_allowed(fix: Fix, gold: Spans, predicted: Spans) -> bool:
    if any(piece in gold for piece in fix.removed) or any(p in predicted for p in fix.added):
        return False
    kept = [piece for piece in predicted if piece not in fix.removed]
    unmoved = {piece.span for piece in fix.removed}
    return all(piece.span in unmoved or not _overlaps_any(piece, kept) for piece in fix.added)


def transform(oracle: str, gold: Spans, predicted: Spans) -> tuple[Spans, list[Fix]]:
    """Apply one oracle, from left to right, until it has nothing more to do."""
    fixes = []
    while set(gold) != set(predicted):
        allowed = (f for f in ORACLES[oracle](gold, predicted) if _is_allowed(f, gold, predicted))
        if (fix := next(allowed, None)) is None:
            break
        fixes.append(fix)
        predicted = in_reading_order([*(p for p in predicted if p not in fix.removed), *fix.added])
    return predicted, fixes
