"""Whether an export gives what its model gives.

A trace holds the operations on one batch's tensors. It loses all that happens in Python, such as
a size that is computed there, a branch, or a decoder of one's own.
"""

from pathlib import Path

import numpy

from lsgn_srl.decoding.span_graph.inputs import Arrays
from lsgn_srl.labelling.export_format import Manifest
from lsgn_srl.labelling.onnx import OnnxBackend
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.plugin.archives.loading import Loaded
from lsgn_srl.plugin.export.tracing import outputs_of
from lsgn_srl.plugin.models.span_graph import SpanGraph
from lsgn_srl.plugin.modules.transformer import TransformerEmbedder
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example

# An export runs our own code in the place of these.
_UNTRACED = ("forward", "score", "read", "decode")
_LONG = (
    "When the ferry that Omar had bought from a yard in Bergen finally reached the island , three "
    "days late and short of fuel , the council , which had promised to pay for the repairs , "
    "refused to sign , and Ida said that nobody would ever sail on it again ."
)


def _examples(*texts: str) -> list[Example]:
    return [Example(Sentence(tuple(text.split())), predicates=(1, 2)) for text in texts]


#: The graph is traced on this batch, and checked on a shorter one and a longer one.
TRACED = _examples("Lena gave up the boat that she had bought last spring .", "Rain fell .")
_CHECKED = (
    _examples("Owls hunt mice"),
    _examples("Omar sold a goat .", _LONG, "They left the old farm to Ida ."),
)


def obstacle(loaded: Loaded) -> str | None:
    """Why this model cannot be exported, as far as can be told before it is tried."""
    model, reader = loaded.model, loaded.reader
    is_lone = (
        isinstance(model, SpanGraph) and model.encoder is None and len(reader.token_indexers) == 1
    )
    if not is_lone or not isinstance(
        next(model.text_field_embedder.children()), TransformerEmbedder
    ):
        return "only a span graph that reads one transformer alone can be exported"
    if not reader.has_only_word_pieces:
        return "its reader makes instances of its own, and an export reads only words"
    if not next(iter(reader.token_indexers.values())).tokenizer.is_fast:
        return "its tokenizer is not one of the library `tokenizers`, which an export needs"
    for name in _UNTRACED:
        if getattr(type(model), name) is not getattr(SpanGraph, name):
            return (
                f"{type(model).__name__} overrides `{name}`, which an export would not run; "
                "make the change in a part or in `score_tensors`, or use it with torch"
            )
    return None


def _in_order(outputs: Arrays) -> Arrays:
    """Slots whose scores nearly tie can swap. So they are sorted by their words, and the pairs."""
    predicates, found = outputs["predicates"], dict(outputs)
    rows, slots = (predicates >= 0).nonzero()
    order = numpy.lexsort((predicates[rows, slots], rows))
    for name in found.keys() & {"predicates", "predicate_probabilities", "sense_scores", "classes"}:
        found[name] = outputs[name][rows[order], slots[order]]
    pairs = outputs["pairs"].copy()
    pairs[:, 1] = predicates[pairs[:, 0], pairs[:, 1]]
    order = numpy.lexsort(pairs.T)
    return found | {"pairs": pairs[order], "pair_scores": outputs["pair_scores"][order]}


def difference(loaded: Loaded, folder: Path, manifest: Manifest, shown: str) -> str | None:
    """The first output in which the float32 graph and the model differ."""
    assert isinstance(loaded.model, SpanGraph)
    exported = OnnxBackend(folder, manifest, Settings(shown, precision="float32"))
    for examples in _CHECKED:
        inputs, words = exported.prepare(examples), max(map(len, examples))
        inputs["least_role"].fill(-numpy.inf)  # Every pair is compared.
        expected = {k: v.numpy() for k, v in outputs_of(loaded.model, inputs).items()}
        try:
            found = _in_order(exported.run(inputs, with_vectors=True))
        except Exception:  # ONNX Runtime's errors have no base class of their own.
            return f"its graph fails on a sentence of {words} words"
        for name, wanted in _in_order(expected).items():
            is_alike = wanted.shape == found[name].shape
            if not (is_alike and numpy.allclose(found[name], wanted, rtol=1e-3, atol=1e-3)):
                return f"its output {name!r} differs on a sentence of {words} words"
    return None
