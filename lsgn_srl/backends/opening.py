"""From an archive to an engine that is ready to label."""

from typing import Any

from lsgn_srl.archives.loading import load_archive
from lsgn_srl.files import PathLike
from lsgn_srl.predictors.engine import Engine
from lsgn_srl.predictors.precision import set_precision


def load_engine(
    archive: PathLike | None,
    *,
    precision: str = "float32",
    hide_empty: bool = False,
    language: str | None = None,
    **loading: Any,
) -> Engine:
    model, reader, _ = load_archive(archive, **loading)
    engine = Engine(model, reader, hide_empty=hide_empty, language=language)
    set_precision(engine, precision)
    return engine
