"""The columns of our own heads. The decoder makes trees, names and frames' claims of them."""

from lsgn_srl.structures import trees
from lsgn_srl.structures.columns import Column
from lsgn_srl.structures.names import KINDS
from lsgn_srl.structures.stance import STANCES

PARENTS = Column.pointer("parents")
RELATIONS = Column.label("relations", trees.RELATION_NAMES)
TAGS = Column.label("tags", trees.TAG_NAMES)
NAMES = Column.label("names", ["O", *(f"{part}-{kind}" for kind in KINDS for part in "BI")])
HAPPENED = Column.probability("happened")
STANCE = Column.label("stance", [*STANCES, None])
DOER, SOURCE = Column.pointer("doer"), Column.pointer("source")

#: An answer shows all other columns as they are.
DECODED = frozenset(
    column.name for column in (PARENTS, RELATIONS, TAGS, NAMES, HAPPENED, STANCE, DOER, SOURCE)
)
