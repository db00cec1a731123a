"""All that one pass of a model says of a sentence."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from numpy.typing import NDArray

from lsgn_srl.structures.columns import Cells, Column
from lsgn_srl.structures.own_columns import DECODED
from lsgn_srl.structures.pairs import Pair
from lsgn_srl.structures.sentence import Frame, Name
from lsgn_srl.structures.trees import WordTree


class Reading(NamedTuple):
    frames: tuple[Frame, ...]
    #: From a model that gives heads.
    tree: WordTree | None = None
    #: From a span graph: what it found the frames from. Shape: (words, dim)
    vectors: NDArray[Any] | None = None
    #: From a model that learned them.
    names: tuple[Name, ...] | None = None
    #: From a span graph, for an example with a ``least_role_score``.
    pairs: tuple[Pair, ...] = ()
    #: Why the model could say nothing.
    fault: str | None = None
    #: From a span graph: what its heads say of each word.
    columns: Mapping[Column, Cells] = {}

    @property
    def further_columns(self) -> dict[str, Cells]:
        """The columns that the frames, the tree and the names do not hold."""
        return {c.name: cells for c, cells in self.columns.items() if c.name not in DECODED}
