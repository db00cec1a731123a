"""The files that a user's paths stand for."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from lsgn_srl.extraction.documents.reading import kind_of
from lsgn_srl.io.files import PathLike

# Hidden files, the lock file of a document that is open, and what Spark keeps beside its parts.
_NOT_CONTENT = re.compile(
    r"(\.|~\$|__MACOSX).*|_(temporary|SUCCESS|(common_|spark_)?metadata|delta_log)"
    r"|_(started|committed)_\w+"
)


def _walk(top: PathLike, seen: set[str]) -> Iterator[Path]:
    """Links are followed, but no folder is entered twice."""
    for folder, subfolders, names in os.walk(top, followlinks=True):
        is_new = os.path.realpath(folder) not in seen
        seen.add(os.path.realpath(folder))
        subfolders[:] = sorted(n for n in subfolders if is_new and not _NOT_CONTENT.fullmatch(n))
        yield from (
            Path(folder, n) for n in sorted(names) if is_new and not _NOT_CONTENT.fullmatch(n)
        )


def input_files(
    inputs: Iterable[PathLike], *, but: Iterable[PathLike] = ()
) -> tuple[list[str], list[str]]:
    """The files to read, in order, and those in folders that are of no known kind.

    ``but`` has outputs, which a folder may hold from an earlier run.
    """
    seen = {os.path.realpath(path) for path in but}
    found: dict[str, str] = {}
    others: list[str] = []
    for given in inputs:
        if not os.path.isdir(given):
            found.setdefault(os.path.realpath(given), os.fspath(given))
        seen.discard(os.path.realpath(given))
        for path in _walk(given, seen):
            if kind_of(path) is None:
                others.append(path.as_posix())
            elif os.path.realpath(path) not in seen:
                found.setdefault(os.path.realpath(path), path.as_posix())
    return list(found.values()), others
