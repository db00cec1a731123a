"""Reading lines with their numbers."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import IO, Any, NamedTuple

from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"
UTF_8 = "utf-8"

_OPENERS: dict[str, Any] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".lzma": lzma.open,
}
# A line over the limit is skipped, unless it is this many times too long: then it is no text file.
_HOPELESS = 100
_GARBLED = re.compile("[\0\ud800-\udfff]")
# `json.dump` writes a whole array on one line.
_ARRAY = re.compile(r'\ufeff?\[\{"')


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


def opener(path: PathLike) -> Callable[..., Any]:
    """`open`, or its like for a name that says the file is compressed."""
    return _OPENERS.get(PurePath(path).suffix.lower(), open)


def suffix_of(path: PathLike) -> str:
    """In lower case, and without that of a compression: ``.csv`` for ``A.CSV.gz``."""
    name = PurePath(os.fspath(path).lower())
    return (name.with_suffix("") if name.suffix in _OPENERS else name).suffix


def shown_name(path: PathLike) -> str:
    return "<stdin>" if os.fspath(path) == STANDARD_STREAM else os.fspath(path)


def encoding_fault(encoding: str) -> str:
    return f"not {encoding.upper()} text; save it as UTF-8, or name its encoding with --encoding"


@contextmanager
def reading(path: PathLike, encoding: str = UTF_8, newline: str | None = None) -> Iterator[IO[str]]:
    """A file or standard input. Bad bytes are kept as surrogates: see `is_garbled`."""
    is_piped = os.fspath(path) == STANDARD_STREAM
    try:
        with (
            open(sys.stdin.fileno(), "rb", closefd=False) if is_piped else opener(path)(path, "rb")
        ) as binary:
            yield io.TextIOWrapper(binary, encoding, "surrogateescape", newline)
    except UnicodeError:
        raise SrlError(f"{shown_name(path)}: {encoding_fault(encoding)}") from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise SrlError(f"{shown_name(path)}: {getattr(error, 'strerror', None) or error}") from None


def is_garbled(text: str) -> bool:
    """Whether this was read in the wrong encoding."""
    return _GARBLED.search(text) is not None


def read_text(path: PathLike, encoding: str = UTF_8) -> str:
    """A whole file with its own line endings, and without its byte-order mark."""
    with reading(path, encoding, newline="") as stream:
        text = stream.read(limits.WHOLE_FILE.value + 1).removeprefix("\ufeff")
    if len(text) > limits.WHOLE_FILE.value:
        raise SrlError(f"{shown_name(path)}: {limits.WHOLE_FILE.refusal()}")
    if bad := _GARBLED.search(text):
        line = 1 + text.count("\n", 0, bad.start())
        raise SrlError(f"{shown_name(path)}:{line}: {encoding_fault(encoding)}")
    return text


def scan_lines(path: PathLike, encoding: str = UTF_8) -> Iterator[Line]:
    """Every line of a file, a compressed file or standard input, unreadable ones included."""
    source, most = shown_name(path), limits.LINE_BYTES.value
    with reading(path, encoding) as stream:
        for number, raw in enumerate(iter(lambda: stream.readline(most + 1), ""), 1):
            limit = limits.LINE_BYTES
            if number == 1 and "\0" in raw:  # UTF-16, in which no line could be read.
                raise SrlError(f"{source}:1: {encoding_fault(encoding)} (it has NUL bytes)")
            if number == 1 and _ARRAY.match(raw) and not raw.endswith("\n"):
                limit = limits.WHOLE_FILE
                raw += stream.readline(limit.value)
            text, fault = raw.removesuffix("\n"), None
            if is_garbled(text):
                fault = encoding_fault(encoding)
            elif len(text) > most // 4 and len(text.encode()) > limit.value:
                fault = limit.refusal()
            # Files joined with `cat` have a byte-order mark at each seam.
            line = Line(source, number, "" if fault else text.removeprefix("\ufeff"), fault)
            yield line
            skipped = 0
            while len(raw) > most and not raw.endswith("\n"):
                raw, skipped = stream.readline(most + 1), skipped + len(raw)
                if fault and skipped > _HOPELESS * limits.LINE_BYTES.default:
                    raise line.error("the line does not end, so nothing after it was read")


def checked(lines: Iterable[Line]) -> Iterator[Line]:
    """Make an unreadable line an error."""
    for line in lines:
        if line.fault:
            raise line.error(line.fault)
        yield line


def read_lines(path: PathLike, encoding: str = UTF_8) -> Iterator[Line]:
    return checked(scan_lines(path, encoding))
