"""Opening an archive, with plain messages for what can go wrong."""

import json
import pickle
from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.common.file_utils import cached_path
from allennlp.common.params import remove_keys_from_params
from allennlp.common.plugins import discover_plugins
from allennlp.common.util import import_module_and_submodules
from allennlp.data import DatasetReader
from allennlp.models.archival import CONFIG_NAME, get_weights_path
from safetensors import SafetensorError

from lsgn_srl import bundled
from lsgn_srl.dataset_readers.readers import CorpusReader
from lsgn_srl.errors import SrlError
from lsgn_srl.files import PathLike
from lsgn_srl.models.base import SrlModel
from lsgn_srl.models.weights import load_model
from lsgn_srl.tars import unpacked

Config = dict[str, Any]


class Loaded(NamedTuple):
    model: SrlModel
    reader: CorpusReader
    #: Without the paths that only training needed.
    config: Config


def reader_config(config: Config) -> Config:
    return config.get("validation_dataset_reader") or config["dataset_reader"]


def _move_encoder(node: Any, folder: str) -> None:
    if isinstance(node, dict):
        if node.get("type") == "lsgn_transformer":
            node.update(model_name=folder, revision=None)
        for child in node.values():
            _move_encoder(child, folder)


def _override(config: Config, path: str, value: Any) -> None:
    *parents, last = path.split(".")
    for key in parents:
        config = config.setdefault(key, {})
    config[last] = value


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
    return device


def _decoding_overrides(config: Config, decoding: Config) -> None:
    model = config["model"]
    if model["type"] == "lsgn_pipeline":
        model = model["tagger"]["model"]
    if model["type"] == "lsgn_span_graph":
        if decoding.get("constraints") != {"unique_core_roles": "hard"}:
            raise SrlError(
                "a span graph has one decoder, and only the constraint unique_core_roles"
            )
        model["unique_core_roles"] = True
    else:
        model["decoding"] = {**(model.get("decoding") or {}), "constraints": None, **decoding}


def load_archive(
    archive: PathLike | None,
    *,
    device: str | int = "cpu",
    encoder: PathLike | None = None,
    decoding: Config | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> Loaded:
    """Load a tar file, a folder or a URL; ``None`` is the bundled model."""
    target = _device(device)
    shown = str(bundled.ENGLISH if archive is None else archive)
    for plugin in discover_plugins():
        if plugin != "lsgn_srl":
            import_module_and_submodules(plugin)
    with unpacked(cached_path(shown) if "://" in shown else shown, shown=shown) as folder:
        try:
            config = json.loads((folder / CONFIG_NAME).read_text(encoding="utf-8"))
            if encoder is not None:
                _move_encoder(config, str(encoder))
            if decoding:
                _decoding_overrides(config, decoding)
            for path, value in (overrides or {}).items():
                _override(config, path, value)
            params = Params(config)
            remove_keys_from_params(params["model"])
            model = load_model(params.duplicate(), folder, get_weights_path(folder), -1)
            reader = DatasetReader.from_params(Params(reader_config(config)).duplicate())
        except SrlError as error:
            raise SrlError(f"{shown}: {error}" if archive else str(error)) from None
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
    if not isinstance(model, SrlModel) or not isinstance(reader, CorpusReader):
        raise SrlError(f"{shown}: the model or its reader is not one of lsgn_srl's")
    return Loaded(model.to(target).eval(), reader, config)
