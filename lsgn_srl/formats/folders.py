"""Which files of a corpus's folder are read, so that each document is read once."""

import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from lsgn_srl.formats import conll2005
from lsgn_srl.io.errors import SrlWarning
from lsgn_srl.io.files import PathLike

# What lies beside the data in a corpus's folder: notes, and OntoNotes' native annotation files.
_NOT_DATA = re.compile(
    r"(readme|licen[cs]e)(\..*)?|thumbs\.db|desktop\.ini"
    r"|.*\.(onf|parse|prop|sense|name|coref|speaker|parallel|source|gold_parse|gold_prop)",
    re.I,
)
_NAME = re.compile(
    r"(?P<stem>.+?)(?P<kind>\.(?:v\d+_)?(?P<source>gold|auto)_(?P<form>conll|skel))?"
    r"(?P<copy>(?:\.(?:gz|bz2|xz|lzma|bak|orig|old)|~)*)",
    re.I | re.S,
)


def _walk(top: PathLike) -> Iterator[Path]:
    """Links are followed, but to nothing twice."""
    seen = {os.path.realpath(top)}

    def is_new(folder: str, name: str) -> bool:
        is_known = (real := os.path.realpath(Path(folder, name))) in seen
        seen.add(real)
        return not is_known and not name.startswith((".", "__MACOSX"))

    for folder, subfolders, names in os.walk(top, followlinks=True):
        subfolders[:] = [name for name in sorted(subfolders) if is_new(folder, name)]
        data = (name for name in sorted(names) if not _NOT_DATA.fullmatch(name))
        yield from (Path(folder, name) for name in data if is_new(folder, name))


def _is_read_with_its_props(path: Path) -> bool:
    layer = conll2005.layer_of(path)
    return bool(layer and layer[1] != "props" and "props" in conll2005.sibling_layers(path))


def corpus_files(path: PathLike) -> list[Path]:
    """The file itself, or a folder's data files at any depth, in sorted order.

    Of one document's files, filled goes before skeleton, gold before automatic, and plain before
    compressed or backed up.
    """
    if not os.path.isdir(path):
        return [Path(path)]
    twins = defaultdict(list)
    for file in _walk(path):
        if (name := _NAME.fullmatch(file.name)) and not _is_read_with_its_props(file):
            form = name["form"] == "skel", name["source"] == "auto"
            twins[file.parent, name["stem"], bool(name["kind"])].append(
                (form, len(name["copy"]), file)
            )
    found, copies = [], []
    for (best_form, _, best), *others in map(sorted, twins.values()):
        found.append(best)
        copies += [(file, best) for form, _, file in others if form == best_form]
    if copies:
        example = "{} for {}".format(*copies[0])
        message = f"{len(copies)} file(s) are taken for copies, and left out, such as {example}"
        warnings.warn(message, SrlWarning, stacklevel=2)
    return sorted(found)
