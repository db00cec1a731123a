"""Wrappers for AllenNLP's checkpoints, so that ``--recover`` gives the unbroken run's result."""

import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from lsgn_srl.io.errors import SrlError

Wrapped = Callable[..., Any]
_GENERATORS = "random_generators"


def _is_cut_short(path: str) -> bool:
    """torch writes a zip file, whose table comes last. Its older format is left alone."""
    if not Path(path).exists():
        return True
    with open(path, "rb") as stream:
        return b"PK".startswith(stream.read(2)) and not zipfile.is_zipfile(path)


def only_whole(wrapped: Wrapped, checkpointer: Any, args: Any, kwargs: Any) -> Any:
    """A run killed while AllenNLP wrote a checkpoint could not be recovered: half a file is kept
    beside the whole one before it, and is taken as the latest. Such files are dropped first.
    """
    for checkpoint in (
        checkpointer._find_all_checkpoints() if checkpointer._serialization_dir else ()
    ):
        paths = (
            checkpointer._model_state_path(*checkpoint),
            checkpointer._training_state_path(*checkpoint),
        )
        if any(map(_is_cut_short, paths)):
            for path in paths:
                Path(path).unlink(missing_ok=True)
    return wrapped(*args, **kwargs)


def with_generators(wrapped: Wrapped, trainer: Any, args: Any, kwargs: Any) -> Any:
    """Dropout draws from these. Of several ranks only one saves, so they keep their seeds."""
    if (checkpoint := wrapped(*args, **kwargs)) is not None and not trainer._distributed:
        device = trainer.cuda_device
        on_gpu = [torch.cuda.get_rng_state(device)] if device.type == "cuda" else []
        checkpoint.trainer_state[_GENERATORS] = [torch.get_rng_state(), *on_gpu]
    return checkpoint


def restoring_generators(wrapped: Wrapped, _: Any, args: Any, kwargs: Any) -> Any:
    if (state := wrapped(*args, **kwargs)) is not None and _GENERATORS in state[1]:
        on_cpu, *on_gpu = state[1][_GENERATORS]
        torch.set_rng_state(on_cpu)
        if on_gpu and torch.cuda.is_available():
            torch.cuda.set_rng_state(*on_gpu)
    return state


def naming_the_folder(wrapped: Wrapped, owner: Any, args: Any, kwargs: Any) -> Any:
    """On a full disk, torch tells of its own zip writer."""
    try:
        return wrapped(*args, **kwargs)
    except (OSError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and "inline_container" not in str(error):
            raise
        fault = getattr(error, "strerror", None) or "is the disk full?"
        raise SrlError(f"{owner._serialization_dir}: cannot write a checkpoint: {fault}") from None
