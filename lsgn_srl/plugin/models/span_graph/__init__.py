"""The labeled span graph (He et al. 2018): every predicate and argument in one pass."""

from lsgn_srl.plugin.models.span_graph import rolesets, semi_markov  # noqa: F401  (They register parts.)
from lsgn_srl.plugin.models.span_graph.model import SpanGraph

__all__ = ["SpanGraph"]
