"""What a project of your own builds on, to change a part of the span graph. It imports torch."""

from lsgn_srl.plugin.dataset_readers.annotations import Annotations
from lsgn_srl.plugin.dataset_readers.readers import CorpusReader
from lsgn_srl.plugin.models.span_graph import SpanGraph
from lsgn_srl.plugin.models.span_graph.heads import Head
from lsgn_srl.plugin.models.span_graph.losses import Loss
from lsgn_srl.plugin.models.span_graph.pairs import PairScorer
from lsgn_srl.plugin.models.span_graph.spans import SpanFeatures
from lsgn_srl.structures.columns import Column

__all__ = [
    "Annotations",
    "Column",
    "CorpusReader",
    "Head",
    "Loss",
    "PairScorer",
    "SpanFeatures",
    "SpanGraph",
]
