"""Reading a file or a folder in any format, and writing one."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from itertools import chain, dropwhile, islice
from pathlib import Path

from lsgn_srl.formats import (
    answers,
    bio,
    conll2005,
    conll2012,
    dependencies,
    huggingface,
    jsonlines,
    offsets,
    other_columns,
    propbank,
    props,
)
from lsgn_srl.formats.detection import SAMPLE_LINES, detect
from lsgn_srl.formats.folders import corpus_files
from lsgn_srl.formats.omissions import omissions
from lsgn_srl.io import files, outputs
from lsgn_srl.io.errors import SrlError, SrlWarning
from lsgn_srl.io.files import Line, PathLike
from lsgn_srl.structures import Sentence

_MODULES = {
    "conll2005": conll2005,
    "conll2012": conll2012,
    "propbank": propbank,
    "props": props,
    "jsonlines": jsonlines,
    "bio": bio,
    "json": answers,
}
#: The formats that can be written, and read.
FORMATS = tuple(_MODULES)
_READERS: dict[str, Callable[[Iterable[Line]], Iterator[Sentence]]] = {
    **{name: module.read for name, module in _MODULES.items()},
    "conllu": dependencies.read_conllu,
    "conll2009": dependencies.read_conll2009,
    "senna": other_columns.read_senna,
    "propbank_br": other_columns.read_propbank_br,
    "huggingface": huggingface.read,
    "offsets": offsets.read,
}
READABLE = tuple(_READERS)


def source_files(path: PathLike) -> list[Path]:
    """Every file that reading ``path`` opens."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SrlWarning)  # Reading gives them.
        found = corpus_files(path)
    return found + [layer for file in found for layer in conll2005.sibling_layers(file).values()]


def parse(
    lines: Iterable[Line], format: str, on_error: answers.OnError = None
) -> Iterator[Sentence]:
    return answers.read(lines, on_error) if format == "json" else _READERS[format](lines)


@contextmanager
def guessing(format: str) -> Iterator[None]:
    """A fault may lie in the guess and not in the file, so its message names the guess."""
    try:
        yield
    except SrlError as error:
        if "--encoding" in str(error):
            raise
        raise SrlError(f"{error} (read as {format}; --from names another format)") from None


def _read_file(
    path: Path, format: str | None, encoding: str, on_error: answers.OnError
) -> Iterator[Sentence]:
    layers = conll2005.sibling_layers(path) if format in (None, "conll2005") else {}
    if "props" in layers and "words" in layers and path.exists():
        yield from conll2005.read_layers(layers, encoding)
        return
    if "words" in layers and path.exists():
        raise SrlError(f"{path}: found no .props file of the same section, which has the frames")
    lines = dropwhile(lambda line: not line.text.strip(), files.read_lines(path, encoding))
    if not (sample := list(islice(lines, SAMPLE_LINES))):
        return
    if format == "conll2005" and "props" in layers and detect(sample) == "props":
        raise SrlError(f"{path}: found no .words file of the same section to go with it")
    found = format or detect(sample)
    with nullcontext() if format else guessing(found):
        yield from parse(chain(sample, lines), found, on_error)


def is_conll2005(path: PathLike, encoding: str) -> bool:
    """Whether the first file of a corpus is in that format."""
    first = corpus_files(path)[0]
    lines = dropwhile(lambda line: not line.text.strip(), files.read_lines(first, encoding))
    has_layers = "words" in conll2005.sibling_layers(first)
    return has_layers or first.is_file() and detect([*islice(lines, SAMPLE_LINES)]) == "conll2005"


def _check_format(format: str, known: tuple[str, ...]) -> None:
    if format not in known:
        raise SrlError(f"unknown format {format!r}; choose from {', '.join(known)}")


def read(
    path: PathLike,
    format: str | None = None,
    *,
    encoding: str = files.UTF_8,
    on_error: answers.OnError = None,
) -> Iterator[Sentence]:
    """Stream the sentences of a file or a folder. Without ``format``, the first lines tell it.

    ``on_error`` is given the errors among saved answers, which otherwise end the reading. A corpus
    without any frame has probably been misread, and gives a warning.
    """
    has_frames = False
    for sentence in read_sentences(path, format, encoding, on_error):
        has_frames = has_frames or bool(sentence.frames)
        yield sentence
    if not has_frames:
        message = f"{files.shown_name(path)}: it has sentences, but no frame was found in them"
        warnings.warn(message, SrlWarning, stacklevel=2)


def read_sentences(
    path: PathLike, format: str | None, encoding: str, on_error: answers.OnError = None
) -> Iterator[Sentence]:
    """`read`, where frames are not expected."""
    if format is not None:
        _check_format(format, READABLE)
    found = False
    for file in corpus_files(path):
        for sentence in _read_file(file, format, encoding, on_error):
            found = True
            yield sentence
    if not found:
        where = "any file under this folder" if os.path.isdir(path) else "this file"
        raise SrlError(
            f"{path}: no sentence in {where}; looked for {format or ', '.join(READABLE)}"
        )


def require_words(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        if not props.has_words(sentence):
            raise sentence.error(
                "a props file has no words; name it X.props and put X.words beside it"
            )
        yield sentence


def write(
    sentences: Iterable[Sentence], path: PathLike, format: str, *, inputs: Iterable[PathLike] = ()
) -> None:
    """Write a file whole or not at all. It may not be one of ``inputs``.

    What the format cannot hold gives a warning.
    """
    _check_format(format, FORMATS)
    if format != "props":
        sentences = require_words(sentences)
    lost: Counter[str] = Counter()

    def counted() -> Iterator[Sentence]:
        for sentence in sentences:
            lost.update(omissions(sentence, format))
            yield sentence

    with outputs.writing(path, inputs=inputs) as stream:
        stream.writelines(_MODULES[format].write(counted()))
    for what, count in lost.items():
        message = f"{count} sentence(s) {what}, which {format} cannot hold"
        warnings.warn(message, SrlWarning, stacklevel=2)
