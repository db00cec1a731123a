"""`lsgn-srl export`. `backends.export_format` describes what it writes."""

from pathlib import Path

import safetensors.torch

from lsgn_srl import bundled
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.export_format import PROBE_NAME, Manifest, graph_name
from lsgn_srl.labelling.onnx import OnnxBackend, network_inputs
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.plugin.archives.loading import Loaded, load_archive, transformer_settings
from lsgn_srl.plugin.archives.writing import new_archive
from lsgn_srl.plugin.backend import TorchBackend
from lsgn_srl.plugin.export.linking import link, overflow_probe
from lsgn_srl.plugin.export.tracing import trace
from lsgn_srl.plugin.models import weights
from lsgn_srl.plugin.models.span_graph import SpanGraph
from lsgn_srl.plugin.modules.adapters import merge_adapters
from lsgn_srl.plugin.modules.bert_layers import is_bert_like
from lsgn_srl.plugin.modules.hub import IN_ARCHIVE
from lsgn_srl.plugin.modules.int8 import RANGE
from lsgn_srl.plugin.modules.transformer import TransformerEmbedder
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example


def _examples(*texts: str) -> list[Example]:
    return [Example(Sentence(tuple(text.split())), predicates=(1,)) for text in texts]


# The graph is traced on one batch, and checked on another of other sizes.
_TRACED = _examples("Lena gave up the boat that she had bought last spring .", "Rain fell .")
_CHECKED = _examples("Owls hunt", "Omar sold a goat .", "They left the old farm to Ida .")


def is_exportable(loaded: Loaded) -> bool:
    model, indexers = loaded.model, list(loaded.reader.token_indexers.values())
    if not (isinstance(model, SpanGraph) and model.encoder is None and len(indexers) == 1):
        return False
    [embedder] = model.text_field_embedder.children()
    return isinstance(embedder, TransformerEmbedder) and indexers[0].tokenizer.is_fast


def _make_whole(loaded: Loaded, embedder: TransformerEmbedder) -> None:
    """Change the model and its config alike, so that nothing comes from outside the archive."""
    merge_adapters(loaded.model)
    embedder.lies_in_archive = True
    embedder.skip_padding = is_bert_like(embedder.transformer)
    for settings in transformer_settings(loaded.config):
        settings.update(model_name=IN_ARCHIVE, revision=None)
        for merged in ("adapter_rank", "transformer_kwargs"):
            settings.pop(merged, None)


def _check(loaded: Loaded, folder: Path, manifest: Manifest, shown: str) -> None:
    """Tracing can freeze a size that an unfamiliar encoder computes in Python."""
    if "int8" in manifest.precisions:
        loaded.model.load_state_dict(weights.read_compact(folder / weights.COMPACT_NAME))
    expected = [found.frames for found in TorchBackend(loaded.model, loaded.reader).label(_CHECKED)]
    exported = OnnxBackend(folder, manifest, Settings(shown, precision="float32"))
    try:
        agrees = [found.frames for found in exported.label(_CHECKED)] == expected
    except Exception:  # ONNX Runtime's errors have no base class of their own.
        agrees = False
    if not agrees:
        raise SrlError(f"{shown}: its encoder does not survive export to ONNX; use it with torch")


def export_loaded(loaded: Loaded, output: PathLike, precision: str, shown: str) -> Manifest:
    """The model is changed, and is of no further use."""
    [embedder], [indexer] = (
        loaded.model.text_field_embedder.children(),
        loaded.reader.token_indexers.values(),
    )
    _make_whole(loaded, embedder)
    model, pieces = loaded.model, indexer.word_pieces
    precisions = ["int8", "float32"] if precision == "int8" else ["float32"]
    manifest = Manifest(precisions, loaded.reader.language, pieces.settings, model.settings)
    with new_archive(loaded, output, inputs=[shown]) as folder:
        state = model.state_dict()
        ranges = {k.removesuffix(RANGE): v.tolist() for k, v in state.items() if k.endswith(RANGE)}
        if precision == "int8":
            state = weights.quantized_state(model, seven_bits=bool(ranges))
        stored = folder / weights.COMPACT_NAME
        safetensors.torch.save_file({k: v.contiguous() for k, v in state.items()}, stored)
        graph = trace(model, network_inputs(pieces, model.settings, _TRACED))
        for name in precisions:
            linked = link(graph, stored, ranges, integer_products=name == "int8")
            (folder / graph_name(name)).write_bytes(linked.SerializeToString())
        if precision == "int8" and not ranges:
            (folder / PROBE_NAME).write_bytes(overflow_probe().SerializeToString())
        manifest.write(folder)
        _check(loaded, folder, manifest, shown)
    return manifest


def export(
    archive: PathLike | None,
    output: PathLike,
    *,
    precision: str = "float32",
    encoder: PathLike | None = None,
) -> None:
    shown = bundled.locate(archive)
    loaded = load_archive(archive, encoder=encoder)
    if not is_exportable(loaded):
        raise SrlError(
            f"{shown}: only a span graph that reads one transformer alone can be exported"
        )
    export_loaded(loaded, output, precision, shown)
