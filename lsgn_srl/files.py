"""Reading lines with their numbers, and writing files whole or not at all."""

import gzip
import io
import os
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from lsgn_srl import limits
from lsgn_srl.errors import SrlError

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"


class Line(NamedTuple):
    """One line, without its ending. If it could not be read, ``fault`` says why."""

    source: str
    number: int
    text: str
    fault: str | None = None

    @property
    def place(self) -> str:
        return f"{self.source}:{self.number}"

    def error(self, message: object) -> SrlError:
        if "\u00a0" in self.text and " " not in self.text:
            message = f"{message} (the line's spaces are no-break spaces, which separate nothing)"
        return SrlError(f"{self.place}: {message}")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Put this line's place ahead of any `SrlError` raised inside."""
        try:
            yield
        except SrlError as error:
            raise self.error(error) from None


def is_gzip(path: PathLike) -> bool:
    return os.fspath(path).lower().endswith(".gz")


def _open_text(path: str) -> IO[str]:
    # Bad bytes are kept as surrogates, so that the error can name their line.
    binary: IO[bytes] | gzip.GzipFile
    if path == STANDARD_STREAM:
        binary = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    else:
        binary = gzip.GzipFile(path) if is_gzip(path) else open(path, "rb")  # noqa: SIM115
    return io.TextIOWrapper(binary, encoding="utf-8", errors="surrogateescape")


def scan_lines(path: PathLike) -> Iterator[Line]:
    """Every line of a file, a ``.gz`` file or standard input, unreadable ones included."""
    path = os.fspath(path)
    source = "<stdin>" if path == STANDARD_STREAM else path
    limit = limits.LINE_BYTES.value
    try:
        with _open_text(path) as stream:
            for number, raw in enumerate(iter(lambda: stream.readline(limit + 1), ""), 1):
                text = raw.removesuffix("\n")
                while len(raw) > limit and not raw.endswith("\n"):
                    raw = stream.readline(limit + 1)
                try:
                    fault = limits.LINE_BYTES.refusal() if len(text.encode()) > limit else None
                except UnicodeEncodeError:
                    fault = "not UTF-8 text; save the file as UTF-8"
                if "\0" in text:
                    fault = "not UTF-8 text (it has NUL bytes); save the file as UTF-8"
                # Files joined with `cat` have a byte-order mark at each seam.
                yield Line(source, number, "" if fault else text.removeprefix("\ufeff"), fault)
    except (OSError, EOFError, zlib.error) as error:
        raise SrlError(f"{source}: {getattr(error, 'strerror', None) or error}") from None


def checked(lines: Iterable[Line]) -> Iterator[Line]:
    """Make an unreadable line an error."""
    for line in lines:
        if line.fault:
            raise line.error(line.fault)
        yield line


def read_lines(path: PathLike) -> Iterator[Line]:
    return checked(scan_lines(path))


@contextmanager
def replacing(path: PathLike, *, inputs: Iterable[PathLike] = ()) -> Iterator[Path]:
    """Yield a scratch path that becomes ``path`` only if the block finishes."""
    target = Path(path)
    if target.exists():
        if any(os.path.exists(source) and target.samefile(source) for source in inputs):
            raise SrlError(f"{path}: the output would replace its own input")
        if target.is_dir():
            raise SrlError(f"{path}: is a folder; name a file to write")
        if not target.is_file():  # A device or a pipe is written to, never replaced.
            yield target
            return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as folder:
        scratch = Path(folder, target.name)
        yield scratch
        scratch.replace(target)


@contextmanager
def writing(path: PathLike, *, inputs: Iterable[PathLike] = ()) -> Iterator[IO[str]]:
    """Write UTF-8 text to standard output, or atomically to a file or a ``.gz`` file."""
    if os.fspath(path) == STANDARD_STREAM:
        yield sys.stdout
        return
    opener = gzip.open if is_gzip(path) else open
    with (
        replacing(path, inputs=inputs) as scratch,
        opener(scratch, "wt", encoding="utf-8", newline="\n") as stream,
    ):
        yield stream
