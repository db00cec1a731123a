"""From a model's name or path to a backend. Nothing here imports torch unless it is chosen."""

from pathlib import Path

from lsgn_srl import bundled
from lsgn_srl.bundled import unpacked_model
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.backend import Backend
from lsgn_srl.labelling.export_format import Manifest, read_manifest
from lsgn_srl.labelling.settings import ModelChoice


def _against_onnx(choice: ModelChoice, manifest: Manifest | None) -> str | None:
    """Why ONNX Runtime cannot serve this choice, if it cannot."""
    if manifest is None:
        return "it is no export; make one with lsgn-srl export"
    if not choice.on_cpu or choice.precision == "half":
        return "the onnx backend runs on the CPU only, in float32 or int8"
    if choice.precision not in (None, *manifest.precisions):
        return f"it was not exported with --precision {choice.precision}"
    return None


def _open(choice: ModelChoice, folder: Path) -> Backend:
    shown = bundled.locate(choice.model)
    manifest = None if choice.backend == "torch" else read_manifest(folder, shown)
    obstacle = _against_onnx(choice, manifest)
    if manifest is not None and obstacle is None:
        from lsgn_srl.labelling.onnx import OnnxBackend

        return OnnxBackend(folder, manifest, choice)
    if choice.backend == "onnx":
        raise SrlError(f"{shown}: {obstacle}")
    from lsgn_srl.plugin.backend import TorchBackend

    return TorchBackend.open(folder, choice)


def open_backend(choice: ModelChoice) -> Backend:
    with unpacked_model(choice.model) as folder:
        return _open(choice, folder)
