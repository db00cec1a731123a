"""Which model to open, and how."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from lsgn_srl import bundled
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike

BACKENDS = ("onnx", "torch")
PRECISIONS = ("float32", "half", "int8")


@dataclass(frozen=True)
class ModelChoice:
    """The arguments of `lsgn_srl.load` that reach a backend. A pickled backend is just this."""

    model: PathLike | None = None
    device: str | int = "cpu"
    precision: str | None = None
    backend: str | None = None
    encoder: PathLike | None = None
    threads: int | None = None
    #: Changes to the model's decoding: its ``method`` and ``constraints``.
    decoding: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        for name, allowed in ("precision", PRECISIONS), ("backend", BACKENDS):
            if (value := getattr(self, name)) not in (None, *allowed):
                raise SrlError(f"unknown {name} {value!r}; choose from {', '.join(allowed)}")

    @property
    def on_cpu(self) -> bool:
        return str(self.device) in ("cpu", "-1")

    def anchored(self) -> "ModelChoice":
        """With paths that hold in any working folder."""
        paths = {"model": self.model, "encoder": self.encoder}
        if bundled.is_name(self.model):
            del paths["model"]
        changes: Any = {k: os.path.abspath(p) for k, p in paths.items() if p and os.path.exists(p)}
        return replace(self, **changes)


def reopen(choice: ModelChoice) -> Any:
    """What unpickles a backend. `opening` imports the backends, so they cannot import it."""
    return import_module("lsgn_srl.api.opening").open_backend(choice)
