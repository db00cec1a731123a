"""Every fix for AllenNLP 2.10.1: for its own faults, and for libraries newer than its pins."""

import inspect
import sys
import tarfile
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import huggingface_hub
import numpy
import torch
import transformers
import wrapt

from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.plugin.training import checkpoints


def _drop_keyword(owner: Any, name: str, keyword: str) -> None:
    def call(wrapped: Callable[..., Any], _: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        return wrapped(*args, **{key: value for key, value in kwargs.items() if key != keyword})

    wrapt.wrap_function_wrapper(owner, name, call)


def _numbered_requests(wrapped: Callable[[], Any], manager: Any, *_: Any) -> Any:
    """``allennlp predict`` drops blank lines unseen and stops at a bad byte, so a predictor cannot
    number a line or refuse it. Ours reads the file itself, and others are left as they are.
    """
    read = getattr(manager._predictor, "numbered_requests", None)
    return wrapped() if read is None else read(manager._input_file)


def _under_their_name(wrapped: Callable[..., Any], _: Any, args: Any, kwargs: Any) -> Any:
    """For one of our archives, the name of allennlp-models' predictor means ours in their style.

    The name itself stays theirs, so that their archives open as before.
    """
    given = inspect.signature(wrapped).bind(*args, **kwargs).arguments
    is_theirs = str(given.get("predictor_name")).replace("-", "_") == "semantic_role_labeling"
    if is_theirs and given["archive"].model.default_predictor == "lsgn_srl":
        settings = {"conventions": "ontonotes", **(given.get("extra_args") or {})}
        given |= {"predictor_name": "lsgn_srl", "extra_args": settings}
    return wrapped(**given)


def _archive_whole(wrapped: Callable[..., str], _: Any, args: Any, kwargs: Any) -> str:
    """AllenNLP writes ``model.tar.gz`` in place, so a kill leaves half an archive by that name.

    It also compresses at gzip's best level, which takes minutes on an encoder's weights and saves
    little. At level 0 the file is still gzip's.
    """
    given = inspect.signature(wrapped).bind(*args, **kwargs).arguments
    target = Path(given.get("archive_path") or given["serialization_dir"])
    target = target / "model.tar.gz" if target.is_dir() else target
    storing = SimpleNamespace(open=partial(tarfile.open, compresslevel=0))
    with outputs.replacing(target) as scratch, patch("allennlp.models.archival.tarfile", storing):
        wrapped(**given | {"archive_path": scratch})
    return str(target)


def _counting_groups(wrapped: Callable[..., Any], trainer: Any, args: Any, kwargs: Any) -> Any:
    """Notes how many batches are being accumulated. An epoch's last group can be short."""
    util = import_module("allennlp.common.util")
    groups_of = util.lazy_groups_of

    def counted(batches: Any, size: int) -> Iterator[list[Any]]:
        for group in groups_of(batches, size):
            trainer._batches_in_group = len(group)
            yield group

    own = SimpleNamespace(**vars(util) | {"lazy_groups_of": counted})
    with patch("allennlp.training.gradient_descent_trainer.common_util", own):
        return wrapped(*args, **kwargs)


def _divided_loss(wrapped: Callable[..., bool], _: Any, args: Any, kwargs: Any) -> bool:
    """Under ``use_amp``, AllenNLP does not divide by the number of accumulated batches."""
    trainer, outputs, *rest = args
    loss = outputs["loss"] / trainer._batches_in_group
    return wrapped(trainer, {**outputs, "loss": loss}, *rest, **kwargs)


class _AdamW(torch.optim.AdamW):
    """Stands for the one that transformers has removed, behind ``huggingface_adamw``."""

    def __init__(self, *args: Any, correct_bias: bool = True, **kwargs: Any) -> None:
        if not correct_bias:
            raise SrlError(
                "correct_bias: false needs transformers 4.49; leave it out, or use adamw"
            )
        super().__init__(*args, **kwargs)


def _encode_plus(tokenizer: Any, text: Any, text_pair: Any = None, **settings: Any) -> Any:
    return tokenizer(text, text_pair, **settings)


def _restore_removed_names() -> None:
    """AllenNLP imports these as it loads, so this must come before any of its submodules."""
    for name in "HfFolder", "Repository":  # Only `allennlp push-to-hf` would use them.
        if not hasattr(huggingface_hub, name):
            setattr(huggingface_hub, name, None)
    if not hasattr(transformers, "AdamW"):
        # Importing these replaces the package's module object, and would lose the name again.
        for module in "modeling_utils", "processing_utils":
            import_module(f"transformers.{module}")
        for package in transformers, sys.modules["transformers"]:
            vars(package)["AdamW"] = _AdamW
    if not hasattr(transformers.PreTrainedTokenizerBase, "encode_plus"):
        transformers.PreTrainedTokenizerBase.encode_plus = _encode_plus


def _wrap_on_import(module: str, name: str, wrapper: Callable[..., Any]) -> None:
    wrapt.register_post_import_hook(lambda m: wrapt.wrap_function_wrapper(m, name, wrapper), module)


def apply() -> None:
    _restore_removed_names()
    _wrap_on_import(
        "allennlp.training.callbacks.backward",
        "MixedPrecisionBackwardCallback.on_backward",
        _divided_loss,
    )
    _wrap_on_import(
        "allennlp.training.gradient_descent_trainer",
        "GradientDescentTrainer._train_epoch",
        _counting_groups,
    )
    _wrap_on_import(
        "allennlp.commands.predict", "_PredictManager._get_json_data", _numbered_requests
    )
    _wrap_on_import("allennlp.predictors.predictor", "Predictor.from_archive", _under_their_name)
    _wrap_on_import("allennlp.commands.train", "archive_model", _archive_whole)
    saver, trainer = "allennlp.training.checkpointer", "allennlp.training.gradient_descent_trainer"
    for module, name, wrapper in (
        (saver, "Checkpointer.find_latest_checkpoint", checkpoints.only_whole),
        (saver, "Checkpointer.load_checkpoint", checkpoints.restoring_generators),
        (saver, "Checkpointer.save_checkpoint", checkpoints.naming_the_folder),
        (trainer, "GradientDescentTrainer.get_checkpoint_state", checkpoints.with_generators),
        (trainer, "GradientDescentTrainer._save_model_state", checkpoints.naming_the_folder),
    ):
        _wrap_on_import(module, name, wrapper)

    # transformers refuses a tokenizer setting that is named like one of the tokenizer's methods.
    _drop_keyword("allennlp.common.cached_transformers", "get_tokenizer", "add_special_tokens")

    # AllenNLP's `reduce_on_plateau` passes an argument that torch has removed.
    plateau = torch.optim.lr_scheduler.ReduceLROnPlateau
    if "verbose" not in inspect.signature(plateau).parameters:
        _drop_keyword(plateau, "__init__", "verbose")

    # The `cosine` scheduler leaves NumPy floats in checkpoints, which `torch.load` now refuses.
    if hasattr(torch.serialization, "add_safe_globals"):
        number = numpy.float64(0)
        rebuild: Any = number.__reduce__()[0]
        torch.serialization.add_safe_globals([rebuild, numpy.dtype, type(number.dtype)])
