"""The best dependency tree with one root (Chu and Liu 1965; Edmonds 1967).

Each word takes its best parent. If that makes a cycle, the cycle becomes one node, whose arc from
outside scores what it gains over the arc of the cycle that it would replace; and so again. If
that tree has several roots, the best tree with one root has one of them (Stanojević and Cohen
2021), so each is tried alone.

SciPy has no such function, and NetworkX is not in the light install.
"""

from typing import Any

import numpy
from numpy.typing import NDArray

from lsgn_srl.structures.trees import cycle_in


def _arborescence(arcs: NDArray[Any]) -> NDArray[numpy.int64]:
    """``arcs`` is (nodes, 1 + nodes): child by parent, with the root first. So is the answer."""
    parents = arcs.argmax(1)
    if not (cycle := numpy.array(cycle_in((parents - 1).tolist()))).size:
        return parents
    others = numpy.delete(numpy.arange(len(arcs)), cycle)
    outside = numpy.append(0, others + 1)  # As columns.
    entering = arcs[cycle][:, outside] - arcs[cycle, parents[cycle]][:, None]  # (cycle, outside)
    leaving = arcs[others][:, cycle + 1]  # (others, cycle)
    contracted = numpy.full((len(others) + 1, len(others) + 2), -numpy.inf)
    contracted[:-1, :-1] = arcs[others][:, outside]
    contracted[:-1, -1], contracted[-1, :-1] = leaving.max(1), entering.max(0)

    chosen = _arborescence(contracted)
    is_under_cycle = chosen[:-1] == len(outside)
    in_cycle = cycle[leaving.argmax(1)] + 1
    parents[others] = numpy.where(is_under_cycle, in_cycle, outside.take(chosen[:-1], mode="clip"))
    parents[cycle[entering[:, chosen[-1]].argmax()]] = outside[chosen[-1]]
    return parents


def _with_root(arcs: NDArray[Any], root: int) -> NDArray[numpy.int64]:
    own = arcs.copy()
    own[:, 0] = own[root] = -numpy.inf
    own[root, 0] = 0
    return _arborescence(own)


def best_tree(scores: NDArray[Any]) -> list[int]:
    """``scores`` is (words, words), child by parent, with the root's arcs on the diagonal.

    The root's parent is -1.
    """
    arcs = numpy.column_stack([scores.diagonal(), scores]).astype(numpy.float64)
    numpy.fill_diagonal(arcs[:, 1:], -numpy.inf)
    parents = _arborescence(arcs)
    if len(roots := numpy.flatnonzero(parents == 0)) > 1:
        trees = [_with_root(arcs, root) for root in roots.tolist()]
        parents = max(trees, key=lambda tree: arcs[numpy.arange(len(tree)), tree].sum())
    return (parents - 1).tolist()
