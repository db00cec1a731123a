"""The one check that every command's outputs pass, before the command runs.

Any argument that is not an output counts as an input, so a new option is guarded as it is added.
"""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

from lsgn_srl.bundled import locate
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import STANDARD_STREAM

#: The arguments that name what a command writes.
OUTPUTS = ("output", "html", "save_text", "folder", "output_file", "predictions_output_file")
_FORMATS = ("to", "kind", "source_format", "rows")
_MODELS = ("model", "archive", "archives", "archive_file")
_MODEL_FOLDERS = ("vocabulary", "encoder")
_MODEL_FILES = (
    "config.json",
    "export.json",
    "meta.json",
    "*tokenizer*",
    "model.tar.gz",
    "*.th",
    "*.safetensors",
    "*.onnx",
    "*.sha256",
)


def _texts(value: object) -> Iterator[str]:
    """`evaluate` takes several paths with commas between them."""
    for one in value if isinstance(value, list) else [value]:
        if isinstance(one, str):
            yield from dict.fromkeys([one, *one.split(",")])


def _is_a_models(file: Path) -> bool:
    if file.parent.name in _MODEL_FOLDERS:
        return (file.parents[1] / "config.json").exists()
    return (file.parent / "config.json").exists() and any(map(file.match, _MODEL_FILES))


def check_outputs(options: argparse.Namespace) -> None:
    given = {name: list(_texts(value)) for name, value in vars(options).items()}
    inputs = [
        path for name, paths in given.items() if name not in OUTPUTS + _FORMATS for path in paths
    ]
    inputs += (locate(model) for name in _MODELS for model in given.get(name, ()))
    for target in (path for name in OUTPUTS for path in given.get(name, ())):
        if target == STANDARD_STREAM or not outputs.would_replace(target):
            continue
        outputs.check_target(target, inputs)
        if _is_a_models(Path(os.path.realpath(target))):
            raise SrlError(f"{target}: the output would replace a file of a model")
