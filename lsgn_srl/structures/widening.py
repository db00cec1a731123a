"""From arguments that are marked on their heads to spans, by a dependency tree."""

from collections.abc import Sequence

from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures.sentence import Span

# Where the predicate hangs below its argument's head, as "is" does below "cold" in Universal
# Dependencies, these dependents of the head belong to the predicate's clause, not to the argument.
_CLAUSAL = ("nsubj", "csubj", "expl", "aux", "cop", "mark", "advcl", "parataxis", "discourse")


class Tree:
    """``heads`` counts from 0, and a root has -1."""

    def __init__(
        self, words: Sequence[str], heads: Sequence[int], relations: Sequence[str]
    ) -> None:
        self._words, self._heads = words, heads
        self._relations = [relation.partition(":")[0] for relation in relations]
        self._paths = [self._path(index) for index in range(len(heads))]

    def _path(self, index: int) -> set[int]:
        """A token and all above it."""
        path: set[int] = set()
        while index >= 0:
            if index in path:
                raise SrlError(f"the heads form a cycle through token {index + 1}")
            path.add(index)
            index = self._heads[index]
        return path

    def widen(self, head: int, predicate: int, others: Sequence[int] = ()) -> Span:
        """The head's subtree less the predicate's own branch, and less punctuation at its ends.

        Of a subtree with gaps, this is the piece that holds the head. A head above its
        predicate also leaves the heads of the predicate's ``others`` arguments their branches.
        """
        if head == predicate:
            return Span(head, head + 1)
        children = [index for index, above in enumerate(self._heads) if above == head]
        cut = {child for child in children if child in self._paths[predicate]}
        if any(self._relations[child] in ("cop", "aux") for child in cut):
            cut |= {child for child in children if self._relations[child].startswith(_CLAUSAL)}
        if cut:
            cut |= {child for child in children if child in others}
        inside = [head in path and cut.isdisjoint(path) for path in self._paths] + [False]
        start, end = head, head + 1
        while inside[start - 1]:
            start -= 1
        while inside[end]:
            end += 1
        while start < head and self._is_stop(start):
            start += 1
        while end - 1 > head and self._is_stop(end - 1):
            end -= 1
        return Span(start, end)

    def _is_stop(self, index: int) -> bool:
        return not self._words[index].strip(".,;:!?-")
