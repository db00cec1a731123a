"""Writing files whole or not at all."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import STANDARD_STREAM, PathLike, opener

SCRATCH_PREFIX = ".partial-"
# These name a file that the shell has opened already, perhaps to append to it.
_OPEN_STREAM = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")


def _is_stream(path: PathLike) -> bool:
    """A device, a pipe or an open descriptor, which is written to and never replaced."""
    special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return special or bool(_OPEN_STREAM.fullmatch(os.path.abspath(path)))


def would_replace(path: PathLike) -> bool:
    return os.path.isfile(path) and not _is_stream(path)


def check_target(path: PathLike, inputs: Iterable[PathLike]) -> None:
    if os.path.isdir(path) or os.fspath(path).endswith(("/", os.sep)):
        raise SrlError(f"{path}: is a folder; name a file to write")
    if os.path.isfile(path):
        for source in inputs:
            with suppress(OSError):
                status = os.fstat(0) if os.fspath(source) == STANDARD_STREAM else os.stat(source)
                if os.path.samestat(status, os.stat(path)):
                    raise SrlError(f"{path}: the output would replace its own input")


@contextmanager
def _blaming(path: PathLike, *, only_own: bool) -> Iterator[None]:
    """The system's errors name the scratch file or nothing, and the user knows only ``path``."""
    try:
        yield
    except OSError as error:
        is_own = error.filename is None or SCRATCH_PREFIX in str(error.filename)
        if isinstance(error, BrokenPipeError) or not error.errno or (only_own and not is_own):
            raise
        raise SrlError(f"{path}: cannot write: {os.strerror(error.errno)}") from None


@contextmanager
def scratch_beside(path: PathLike) -> Iterator[Path]:
    """A temporary folder on the same disk as ``path``, whose own folder is made if need be."""
    parent = None if _is_stream(path) else Path(path).resolve().parent
    with _blaming(path, only_own=False):
        if parent is not None:
            parent.mkdir(parents=True, exist_ok=True)
        folder = tempfile.TemporaryDirectory(dir=parent, prefix=SCRATCH_PREFIX)
    with folder as name, _blaming(path, only_own=True):
        yield Path(name)


@contextmanager
def replacing(path: PathLike, *, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
    """Yield a scratch path that becomes ``path``, with its mode, only if the block finishes."""
    check_target(path, inputs)
    with scratch_beside(path) as folder:
        scratch = folder / Path(path).name
        yield scratch
        if _is_stream(path):
            with open(scratch, "rb") as source, open(path, "ab") as target:
                shutil.copyfileobj(source, target)
            return
        if os.path.exists(path):
            shutil.copymode(path, scratch)
        scratch.replace(Path(path).resolve())


@contextmanager
def writing(path: PathLike, *, inputs: Iterable[PathLike] = ()) -> Iterator[IO[str]]:
    """Write UTF-8 text to standard output, or atomically to a file, compressed as its name says."""
    settings = {"encoding": "utf-8", "errors": "backslashreplace", "newline": "\n"}
    if os.fspath(path) == STANDARD_STREAM:
        yield sys.stdout
    elif _is_stream(path):
        check_target(path, inputs)
        with _blaming(path, only_own=True), opener(path)(path, "at", **settings) as stream:
            yield stream
    else:
        with (
            replacing(path, inputs=inputs) as scratch,
            opener(path)(scratch, "wt", **settings) as stream,
        ):
            yield stream
