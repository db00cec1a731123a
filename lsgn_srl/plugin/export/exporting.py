"""`lsgn-srl export`. `labelling.export_format` describes what it writes."""

from pathlib import Path

import safetensors.torch

from lsgn_srl import bundled
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.export_format import PROBE_NAME, Manifest, graph_name
from lsgn_srl.labelling.onnx import network_inputs
from lsgn_srl.plugin.archives.loading import Loaded, load_archive, transformer_settings
from lsgn_srl.plugin.archives.writing import new_archive
from lsgn_srl.plugin.export.checking import TRACED, difference, obstacle
from lsgn_srl.plugin.export.linking import link, overflow_probe
from lsgn_srl.plugin.export.tracing import trace
from lsgn_srl.plugin.models import weights
from lsgn_srl.plugin.models.span_graph.migration import in_parts
from lsgn_srl.plugin.modules.adapters import merge_adapters
from lsgn_srl.plugin.modules.bert_layers import is_bert_like
from lsgn_srl.plugin.modules.hub import IN_ARCHIVE
from lsgn_srl.plugin.modules.int8 import RANGE
from lsgn_srl.plugin.modules.transformer import TransformerEmbedder


def _make_whole(loaded: Loaded, embedder: TransformerEmbedder) -> None:
    """Change the model and its config alike, so that nothing comes from outside the archive."""
    merge_adapters(loaded.model)
    embedder.lies_in_archive = True
    embedder.skip_padding = is_bert_like(embedder.transformer)
    loaded.config["model"] = in_parts(loaded.config["model"])
    for key in loaded.model.drop_silent_heads():
        del loaded.config["model"]["heads"][key]
    for settings in transformer_settings(loaded.config):
        settings.update(model_name=IN_ARCHIVE, revision=None)
        for merged in ("adapter_rank", "transformer_kwargs"):
            settings.pop(merged, None)


def _check(loaded: Loaded, folder: Path, manifest: Manifest, shown: str) -> None:
    if "int8" in manifest.precisions:
        loaded.model.load_state_dict(weights.read_compact(folder / weights.COMPACT_NAME))
    if fault := difference(loaded, folder, manifest, shown):
        raise SrlError(f"{shown}: it does not survive export to ONNX: {fault}; use it with torch")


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
        try:
            graph = trace(model, network_inputs(pieces, model.settings, TRACED))
        except RuntimeError as error:  # As for an operator that ONNX lacks.
            reason = str(error).strip().partition("\n")[0][:200]
            raise SrlError(f"{shown}: torch cannot write it as ONNX: {reason}") from error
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
    if reason := obstacle(loaded):
        raise SrlError(f"{shown}: {reason}")
    export_loaded(loaded, output, precision, shown)
