"""Reading lines with their numbers."""

import bz2
import codecs
import gzip
import io
import lzma
import os
import re
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError

PathLike = str | os.PathLike[str]
STANDARD_STREAM = "-"
UTF_8 = "utf-8"
REST_UNREAD = "the rest of the file was not read"

_OPENERS: dict[str, Any] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".lzma": lzma.open,
}
# A line over the limit is skipped, unless it is this many times too long: then it is no text file.
_HOPELESS = 100
_GARBLED = re.compile("[\0\ud800-\udfff]")
# These are read up to the limit of a whole file: an array from `json.dump`, and one of our answers.
_LONG_JSON = re.compile(r'\ufeff?(\[\{"|\{("id": .{0,1000}, )?"(words|sentences)": \[[{"])')


@dataclass(frozen=True)
class StandIn(os.PathLike[str]):
    """A temporary file that messages and ids call by another name, which is never a path."""

    path: str
    name: str

    def __fspath__(self) -> str:
        return self.path

    def __str__(self) -> str:
        return self.name


@contextmanager
def standing_in(name: str, content: bytes) -> Iterator[StandIn]:
    """An attachment or an upload as a file. Of its name, only a plain suffix reaches the disk."""
    suffix = re.search(r"(\.[a-z0-9]{1,10}){0,2}$", name.lower()[-30:])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "file" + (suffix[0] if suffix else ""))
        path.write_bytes(content)
        yield StandIn(str(path), name)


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
    return "<stdin>" if os.fspath(path) == STANDARD_STREAM else str(path)


def encoding_fault(encoding: str) -> str:
    return f"not {encoding.upper()} text; save it as UTF-8, or name its encoding with --encoding"


@contextmanager
def _opened(path: PathLike) -> Iterator[Any]:
    is_piped = os.fspath(path) == STANDARD_STREAM
    try:
        with (
            open(sys.stdin.fileno(), "rb", closefd=False) if is_piped else opener(path)(path, "rb")
        ) as binary:
            yield binary
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise SrlError(f"{shown_name(path)}: {getattr(error, 'strerror', None) or error}") from None


@contextmanager
def reading(path: PathLike, encoding: str = UTF_8, newline: str | None = None) -> Iterator[IO[str]]:
    """A file or standard input. Bad bytes are kept as surrogates: see `is_garbled`."""
    with _opened(path) as binary:
        is_other = not codecs.lookup(encoding).name.startswith(UTF_8)
        if is_other and binary.peek(3).startswith(codecs.BOM_UTF8):
            raise SrlError(f"{shown_name(path)}: it is marked as UTF-8; leave out --encoding")
        try:
            yield io.TextIOWrapper(binary, encoding, "surrogateescape", newline)
        except UnicodeError:
            raise SrlError(f"{shown_name(path)}: {encoding_fault(encoding)}") from None


def read_bytes(path: PathLike) -> bytes:
    with _opened(path) as binary:
        content = binary.read(limits.WHOLE_FILE.value + 1)
    if len(content) > limits.WHOLE_FILE.value:
        raise SrlError(f"{shown_name(path)}: {limits.WHOLE_FILE.refusal()}")
    return content


def binary_lines(path: PathLike, longest: int) -> Iterator[bytes]:
    with _opened(path) as binary:
        yield from iter(lambda: binary.readline(longest), b"")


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
            if not raw.endswith("\n") and _LONG_JSON.match(raw):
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
