"""What AllenNLP 2.10.1 needs in order to run on libraries newer than its pins."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy
import torch
import wrapt
from allennlp.common import cached_transformers


def _drop_keyword(owner: Any, name: str, keyword: str) -> None:
    def call(wrapped: Callable[..., Any], _: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        return wrapped(*args, **{key: value for key, value in kwargs.items() if key != keyword})

    wrapt.wrap_function_wrapper(owner, name, call)


def apply() -> None:
    # transformers refuses a tokenizer setting that is named like one of the tokenizer's methods.
    _drop_keyword(cached_transformers, "get_tokenizer", "add_special_tokens")

    # AllenNLP's `reduce_on_plateau` passes an argument that torch has removed.
    plateau = torch.optim.lr_scheduler.ReduceLROnPlateau
    if "verbose" not in inspect.signature(plateau).parameters:
        _drop_keyword(plateau, "__init__", "verbose")

    # The `cosine` scheduler leaves NumPy floats in checkpoints, which `torch.load` now refuses.
    if hasattr(torch.serialization, "add_safe_globals"):
        number = numpy.float64(0)
        rebuild: Any = number.__reduce__()[0]
        torch.serialization.add_safe_globals([rebuild, numpy.dtype, type(number.dtype)])
