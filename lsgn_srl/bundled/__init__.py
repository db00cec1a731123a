"""Where the models and the training configs lie."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lsgn_srl.io.files import PathLike
from lsgn_srl.io.tars import unpacked

#: The default model.
ENGLISH = Path(__file__).with_name("english")
NAMED = {"fast": ENGLISH} | {name: ENGLISH.with_name(name) for name in ("accurate", "multilingual")}

# A wheel has the configs in this folder. A checkout has them at its top level.
CONFIGS = Path(__file__).with_name("training_configs")
if not CONFIGS.exists():
    CONFIGS = Path(__file__).parents[2] / "training_configs"


def is_name(model: PathLike | None) -> bool:
    """Whether this names a bundled model. A file or a model's folder of the same name wins."""
    if model not in NAMED:
        return model is None
    return not (os.path.isfile(str(model)) or Path(str(model), "config.json").exists())


def locate(model: PathLike | None) -> str:
    """The path or the URL that a model's name stands for."""
    if is_name(model):
        return str(NAMED.get(str(model), ENGLISH))
    # A run's folder stands for its archive, unless it still has its weights.
    archive = Path(str(model), "model.tar.gz")
    return str(archive if archive.is_file() and not any(archive.parent.glob("*.th")) else model)


@contextmanager
def unpacked_model(model: PathLike | None) -> Iterator[Path]:
    """The folder of a bundled model's name, a path or a URL; ``None`` is the default model."""
    shown = source = locate(model)
    if "://" in shown:
        from cached_path import cached_path  # Slow to import, and not in the light install.

        source = str(cached_path(shown))
    with unpacked(source, shown=shown) as folder:
        yield folder
