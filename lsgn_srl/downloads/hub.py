"""Loading a Hugging Face model or tokenizer, by name or from a folder."""

import os
from contextlib import suppress
from typing import Any

import safetensors.torch
import transformers
from huggingface_hub import hf_hub_download

from lsgn_srl.errors import SrlError

_SAFETENSORS = "model.safetensors"


def _from_safetensors(name: str, revision: str | None, **settings: Any) -> Any:
    """The transformers that AllenNLP pins predates safetensors, the only weights of many models."""
    path = os.path.join(name, _SAFETENSORS)
    if not os.path.isdir(name):
        path = hf_hub_download(name, _SAFETENSORS, revision=revision)
    config = transformers.AutoConfig.from_pretrained(name, revision=revision, **settings)
    state = safetensors.torch.load_file(path)
    return transformers.AutoModel.from_pretrained(None, config=config, state_dict=state)


def from_pretrained(kind: Any, name: str, **settings: Any) -> Any:
    try:
        if kind is transformers.AutoModel and not hasattr(transformers.utils, "SAFE_WEIGHTS_NAME"):
            with suppress(OSError):
                return _from_safetensors(name, **settings)
        return kind.from_pretrained(name, **settings)
    except (OSError, ValueError) as error:
        raise SrlError(
            f"cannot load the encoder {name!r}: check the name and connect to huggingface.co once, "
            "or give a folder with a copy of it (--encoder FOLDER, or encoder= in Python)"
        ) from error
