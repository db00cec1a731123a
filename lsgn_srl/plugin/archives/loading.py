"""Opening an archive, with plain messages for what can go wrong."""

import json
import os
import pickle
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.params import remove_keys_from_params
from allennlp.common.plugins import discover_plugins
from allennlp.common.util import import_module_and_submodules
from allennlp.data import DatasetReader
from allennlp.models import Model
from allennlp.models.archival import CONFIG_NAME, get_weights_path
from safetensors import SafetensorError

from lsgn_srl import bundled
from lsgn_srl.bundled import unpacked_model
from lsgn_srl.decoding.span_graph.inputs import graph_overrides
from lsgn_srl.decoding.tags import MissingConstraint
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.export_format import reader_config
from lsgn_srl.plugin.dataset_readers.readers import CorpusReader
from lsgn_srl.plugin.models.base import SrlModel
from lsgn_srl.plugin.models.pipeline import Pipeline
from lsgn_srl.plugin.models.span_graph import SpanGraph
from lsgn_srl.plugin.models.weights import load_model
from lsgn_srl.plugin.modules.hub import IN_ARCHIVE

Config = dict[str, Any]


class Loaded(NamedTuple):
    model: SrlModel
    reader: CorpusReader
    #: Without the paths that only training needed.
    config: Config


def transformer_settings(node: Any) -> Iterator[Config]:
    """The settings of each transformer's indexer and embedder in a config."""
    if isinstance(node, dict):
        if node.get("type") == "lsgn_transformer":
            yield node
        for child in node.values():
            yield from transformer_settings(child)


def _move_encoder(config: Config, encoder: PathLike) -> None:
    """The path is made absolute, since a fine-tuned archive keeps it."""
    name = os.path.abspath(encoder) if os.path.exists(encoder) else str(encoder)
    for settings in transformer_settings(config):
        if settings["model_name"] != IN_ARCHIVE:
            settings.update(model_name=name, revision=None)


def _device(name: str | int) -> torch.device:
    """``cpu``, ``cuda``, ``cuda:1``, or AllenNLP's numbers, where -1 is the CPU."""
    text = str(name)
    try:
        device = torch.device(
            "cpu" if text == "-1" else f"cuda:{text}" if text.isdecimal() else text
        )
    except RuntimeError:
        raise SrlError(f"unknown device {text!r}; use cpu, cuda or cuda:N") from None
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise SrlError(f"no device {device}: torch sees {torch.cuda.device_count()} GPU(s)")
    try:
        torch.ones(1, device=device).add(1).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:  # By the kind of device.
        reason = str(error).strip().partition("\n")[0][:200]
        raise SrlError(f"torch cannot use the device {device}: {reason}") from None
    return device


def _decoding_overrides(model: Config, decoding: Mapping[str, Any]) -> None:
    """By the model's class, which a project may have registered under a name of its own."""
    kind = Model.resolve_class_name(model["type"])[0]
    if issubclass(kind, Pipeline):
        _decoding_overrides(model["tagger"]["model"], decoding)
    elif issubclass(kind, SpanGraph):
        model.update(graph_overrides(decoding))
    else:
        model["decoding"] = {**(model.get("decoding") or {}), "constraints": None, **decoding}


def _build(params: Params, folder: Path, decoding: Mapping[str, Any] | None) -> tuple[Any, Any]:
    if decoding:
        _decoding_overrides(params.params["model"], decoding)
    model = load_model(params.duplicate(), folder, get_weights_path(folder), -1)
    reader = Params(reader_config(params.params)).duplicate()
    return model, DatasetReader.from_params(reader, serialization_dir=str(folder))


def _build_with_plugins(
    params: Params, folder: Path, decoding: Mapping[str, Any] | None
) -> tuple[Any, Any]:
    """Other plugins run code from the working folder, so they wait until a name is missing."""
    try:
        return _build(params, folder, decoding)
    except MissingConstraint:
        pass
    except ConfigurationError as error:
        if "acceptable choices" not in error.message and "registered name" not in error.message:
            raise
    for plugin in discover_plugins():
        if plugin != "lsgn_srl":
            import_module_and_submodules(plugin)
    return _build(params, folder, decoding)


def load_folder(
    folder: Path,
    archive: PathLike | None,
    *,
    device: str | int = "cpu",
    encoder: PathLike | None = None,
    decoding: Mapping[str, Any] | None = None,
) -> Loaded:
    """Load the ``archive`` that has been unpacked into ``folder``."""
    target, shown = _device(device), bundled.locate(archive)
    try:
        config = json.loads((folder / CONFIG_NAME).read_text(encoding="utf-8"))
        if encoder is not None:
            _move_encoder(config, encoder)
        params = Params(config)
        remove_keys_from_params(params["model"])
        model, reader = _build_with_plugins(params, folder, decoding)
        if not isinstance(model, SrlModel) or not isinstance(reader, CorpusReader):
            raise SrlError("the model or its reader is not one of lsgn_srl's")
        return Loaded(model.to(target).eval(), reader, config)
    except SrlError as error:
        raise SrlError(str(error) if bundled.is_name(archive) else f"{shown}: {error}") from None
    except (
        ConfigurationError,
        OSError,
        EOFError,
        LookupError,
        RuntimeError,
        ValueError,
        pickle.UnpicklingError,
        SafetensorError,
    ) as error:
        reason = " ".join(str(error).replace(f"{folder}/", "").split())[:300]
        raise SrlError(f"{shown}: cannot load this as an lsgn_srl model: {reason}") from error


def load_archive(
    archive: PathLike | None, *, device: str | int = "cpu", encoder: PathLike | None = None
) -> Loaded:
    """Load a tar file, a folder, a URL or a bundled model's name; ``None`` is the default model."""
    with unpacked_model(archive) as folder:
        return load_folder(folder, archive, device=device, encoder=encoder)
