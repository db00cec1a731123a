"""From a model's name or path to an engine. Nothing here imports torch unless it is chosen."""

from pathlib import Path

from lsgn_srl import bundled
from lsgn_srl.bundled import unpacked_model
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.tars import without_links
from lsgn_srl.labelling.backend import Backend
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.export_format import Manifest, read_manifest
from lsgn_srl.labelling.settings import Settings


def _against_onnx(settings: Settings, manifest: Manifest | None) -> str | None:
    """Why ONNX Runtime cannot serve this choice, if it cannot."""
    if manifest is None:
        return "it is no export; make one with lsgn-srl export"
    if not settings.on_cpu or settings.precision == "half":
        return "the onnx backend runs on the CPU only, in float32 or int8"
    if settings.precision not in (None, *manifest.precisions):
        return f"it was not exported with --precision {settings.precision}"
    return None


def _open(settings: Settings, folder: Path) -> Backend:
    shown = bundled.locate(settings.model)
    manifest = None if settings.backend == "torch" else read_manifest(folder, shown)
    obstacle = _against_onnx(settings, manifest)
    if manifest is not None and obstacle is None:
        from lsgn_srl.labelling.onnx import OnnxBackend

        with without_links(folder) as plain:  # ONNX Runtime refuses weights behind a link.
            return OnnxBackend(plain, manifest, settings)
    if settings.backend == "onnx":
        raise SrlError(f"{shown}: {obstacle}")
    from lsgn_srl.plugin.backend import TorchBackend

    return TorchBackend.open(folder, settings)


def open_engine(settings: Settings) -> Engine:
    with unpacked_model(settings.model) as folder:
        return Engine(_open(settings, folder), settings.anchored(), reopen=open_engine)
