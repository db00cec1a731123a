"""Which model to open, and how to label with it."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from lsgn_srl import bundled
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike

BACKENDS = ("onnx", "torch")
PRECISIONS = ("float32", "half", "int8")
PROPBANK, ONTONOTES = CONVENTIONS = ("propbank", "ontonotes")


@dataclass(frozen=True)
class Settings:
    """`lsgn_srl.load` documents them. A pickled engine is just this."""

    model: PathLike | None = None
    device: str | int = "cpu"
    precision: str | None = None
    encoder: PathLike | None = None
    language: str | None = None
    hide_empty: bool = False
    only: str | Iterable[str] | None = None
    backend: str | None = None
    threads: int | None = None
    batch_tokens: int | None = None
    #: Changes to the model's decoding: its ``method`` and ``constraints``.
    decoding: Mapping[str, Any] | None = None
    conventions: str = PROPBANK

    def __post_init__(self) -> None:
        choices = {"precision": PRECISIONS, "backend": BACKENDS, "conventions": CONVENTIONS}
        for name, allowed in choices.items():
            if (value := getattr(self, name)) not in (None, *allowed):
                raise SrlError(f"unknown {name} {value!r}; choose from {', '.join(allowed)}")

    @property
    def on_cpu(self) -> bool:
        return str(self.device) in ("cpu", "-1")

    def anchored(self) -> "Settings":
        """With paths that hold in any working folder."""
        model = self.model if bundled.is_name(self.model) else _absolute(self.model)
        return replace(self, model=model, encoder=_absolute(self.encoder))


def _absolute(path: PathLike | None) -> PathLike | None:
    return os.path.abspath(path) if path and os.path.exists(path) else path
