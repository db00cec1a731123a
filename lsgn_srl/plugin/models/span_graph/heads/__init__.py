"""What a span graph can say of each word beside its frames. Each head is one file."""

from lsgn_srl.plugin.models.span_graph.heads import claims, happened, imitation, names, trees
from lsgn_srl.plugin.models.span_graph.heads.base import Head

__all__ = ["Head", "claims", "happened", "imitation", "names", "trees"]
