"""Reading a file or a folder in any format, and writing one."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile
from pathlib import Path

from lsgn_srl import files
from lsgn_srl.errors import SrlError
from lsgn_srl.files import Line, PathLike
from lsgn_srl.formats import answers, bio, conll2005, conll2012, jsonlines, propbank, props
from lsgn_srl.formats.detection import detect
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
FORMATS = tuple(_MODULES)

# What lies beside the data in a corpus's folder: notes, and OntoNotes' native annotation files.
_NOT_DATA = re.compile(
    r"(readme|licen[cs]e)(\..*)?|thumbs\.db|desktop\.ini"
    r"|.*\.(onf|parse|prop|sense|name|coref|speaker|parallel|source|gold_parse|gold_prop)",
    re.I,
)


def _superseded(path: Path) -> bool:
    """Whether another file of the folder gives the same sentences, in a better form."""
    if layer := conll2005.layer_of(path):
        return layer[1] != "props" and "props" in conll2005.sibling_layers(path)
    filled = path.name.replace("_skel", "_conll")
    better = {filled, filled.replace("auto_conll", "gold_conll")} - {path.name}
    return any(path.with_name(name).exists() for name in better)


def corpus_files(path: PathLike) -> list[Path]:
    """The file itself, or a folder's data files at any depth, in sorted order."""
    if not os.path.isdir(path):
        return [Path(path)]
    found = []
    for folder, subfolders, names in os.walk(path, followlinks=True):
        subfolders[:] = [name for name in subfolders if not name.startswith((".", "__MACOSX"))]
        found += [Path(folder, n) for n in names if n[0] != "." and not _NOT_DATA.fullmatch(n)]
    return sorted(file for file in found if not _superseded(file))


def source_files(path: PathLike) -> list[Path]:
    """Every file that reading ``path`` opens."""
    found = corpus_files(path)
    return found + [layer for file in found for layer in conll2005.sibling_layers(file).values()]


def parse(lines: Iterable[Line], format: str) -> Iterator[Sentence]:
    return _MODULES[format].read(lines)


def _read_file(path: Path, format: str | None) -> Iterator[Sentence]:
    layers = conll2005.sibling_layers(path) if format in (None, "conll2005") else {}
    if "props" in layers and "words" in layers and path.exists():
        yield from conll2005.read_layers(layers)
        return
    lines = dropwhile(lambda line: not line.text.strip(), files.read_lines(path))
    first = next(lines, None)
    if first is None:
        return
    if format == "conll2005" and "props" in layers and detect(first) == "props":
        raise SrlError(f"{path}: found no .words file of the same section to go with it")
    yield from parse(chain([first], lines), format or detect(first))


def _check_format(format: str) -> None:
    if format not in _MODULES:
        raise SrlError(f"unknown format {format!r}; choose from {', '.join(FORMATS)}")


def read(path: PathLike, format: str | None = None) -> Iterator[Sentence]:
    """Stream the sentences of a file or a folder. Without ``format``, the columns tell it."""
    if format is not None:
        _check_format(format)
    found = False
    for file in corpus_files(path):
        for sentence in _read_file(file, format):
            found = True
            yield sentence
    if not found:
        where = "any file under this folder" if os.path.isdir(path) else "this file"
        raise SrlError(f"{path}: no sentence in {where}; looked for {format or ', '.join(FORMATS)}")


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
    """Write a file whole or not at all. It may not be one of ``inputs``."""
    _check_format(format)
    if format != "props":
        sentences = require_words(sentences)
    with files.writing(path, inputs=inputs) as stream:
        stream.writelines(_MODULES[format].write(sentences))
