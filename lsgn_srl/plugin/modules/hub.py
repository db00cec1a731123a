"""Loading a Hugging Face model, tokenizer or config, by name or from a folder."""

import logging
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import safetensors.torch
import transformers
from huggingface_hub import hf_hub_download

from lsgn_srl.io.errors import SrlError

#: The ``model_name`` of an encoder whose config and tokenizer lie in the archive itself.
IN_ARCHIVE = "archive:encoder"
ENCODER_FOLDER = "encoder"
_SAFETENSORS = "model.safetensors"
_ONLY_THE_POOLER = re.compile(r"newly initialized: \[('[\w.]*pooler\.[\w.]+',? ?)+\]")
# A row of the table that transformers 5 prints in place of that sentence.
_LACKED_WEIGHT = re.compile(r"^(?![\w.]*pooler\.)\S+ +\|.*(MISSING|MISMATCH|CONVERSION)", re.M)


def _is_worth_a_warning(record: logging.LogRecord) -> bool:
    """The pooler is never used, nor what a checkpoint has beyond the encoder."""
    message = record.getMessage()
    if "LOAD REPORT" in message:
        return bool(_LACKED_WEIGHT.search(message))
    return not _ONLY_THE_POOLER.search(message)


logging.getLogger("transformers.modeling_utils").addFilter(_is_worth_a_warning)


@contextmanager
def _no_loading_bar() -> Iterator[None]:
    """That of transformers 5 lasts a blink. A download's bar is the hub's own, and stays."""
    set_hook = getattr(transformers.logging, "set_tqdm_hook", lambda _: None)
    before = set_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        yield
    finally:
        set_hook(before)


def _from_safetensors(name: str, revision: str | None, local_files_only: bool, **more: Any) -> Any:
    """The transformers that AllenNLP pins predates safetensors, the only weights of many models."""
    source: Any = {"revision": revision, "local_files_only": local_files_only}
    path = os.path.join(name, _SAFETENSORS)
    if not os.path.isdir(name):
        path = hf_hub_download(name, _SAFETENSORS, **source)
    config = transformers.AutoConfig.from_pretrained(name, **source, **more)
    state = safetensors.torch.load_file(path)
    return transformers.AutoModel.from_pretrained(None, config=config, state_dict=state)


def _load(kind: Any, name: str, **settings: Any) -> Any:
    if kind is transformers.AutoModel and not hasattr(transformers.utils, "SAFE_WEIGHTS_NAME"):
        with suppress(OSError, ValueError):
            return _from_safetensors(name, **settings)
    if kind is transformers.AutoModel and int(transformers.__version__.partition(".")[0]) >= 5:
        settings.setdefault("dtype", "float32")  # It would keep the type that a checkpoint has.
    with _no_loading_bar():
        loaded = kind.from_pretrained(name, **settings)
    # Where its files are missing, transformers 5 makes a tokenizer of the control pieces alone.
    if kind is transformers.AutoTokenizer and len(loaded) <= len(loaded.all_special_tokens) + 1:
        raise OSError("its tokenizer's files are missing")
    return loaded


def _advice(name: str, error: Exception) -> str:
    reason = " ".join(str(error).split())
    if not os.path.isdir(name) and any(sign in reason.lower() for sign in ("connect", "offline")):
        reason = "it is not in the cache, and huggingface.co cannot be reached; connect once"
    elif not os.path.isdir(name) and os.path.isabs(name):
        reason = "there is no such folder"
    return (
        f"cannot load the encoder {name!r}: {reason[:250].rstrip('.')}. "
        "A copy can stand in for it (--encoder FOLDER, or encoder= in Python)"
    )


def from_pretrained(kind: Any, name: str, **settings: Any) -> Any:
    """The cache is asked first: without a network, the hub's client retries for a long time."""
    with suppress(Exception):  # A half-filled cache fails in many ways.
        return _load(kind, name, local_files_only=True, **settings)
    try:
        return _load(kind, name, local_files_only=False, **settings)
    except (OSError, ValueError, ImportError, TypeError, safetensors.SafetensorError) as error:
        raise SrlError(_advice(name, error)) from error


def located(model_name: str, serialization_dir: str | None) -> str:
    if model_name != IN_ARCHIVE:
        return model_name
    return os.path.join(serialization_dir or "", ENCODER_FOLDER)
