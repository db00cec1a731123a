"""CoNLL-2005, pasted or as separate layer files.

The wide pasted layout is word, POS, parse, entity, sense, lemma, arguments; the narrow one is
word, lemma, arguments.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, zip_longest
from pathlib import Path

from lsgn_srl.formats import columns, props
from lsgn_srl.formats.columns import EMPTY, Block
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line, read_lines
from lsgn_srl.structures import Sentence, brackets

WIDE_LEMMA_COLUMN = 5

# The release's layers that are read, and the columns of each.
_LAYERS = {
    "words": ("words",),
    "synt.cha": ("pos", "parse"),
    "ne": ("entities",),
    "senses": ("senses",),
}
_LAYER_FILE = re.compile(
    r"(?P<stem>.+)\.(?P<layer>words|props|senses|ne|null|targets|synt(\.\w+)??)(\.gz)?", re.I
)


def _is_wide(block: Block) -> bool:
    return len(block.columns) > WIDE_LEMMA_COLUMN and not all(
        map(brackets.is_cell, block.columns[WIDE_LEMMA_COLUMN])
    )


def read(lines: Iterable[Line]) -> Iterator[Sentence]:
    wide = None
    for block in columns.blocks(lines):
        wide = _is_wide(block) if wide is None else wide
        if wide:
            block.require(WIDE_LEMMA_COLUMN + 1, "the wide CoNLL-2005 layout")
            frames = props.read_frames(block, WIDE_LEMMA_COLUMN, block.columns[4])
            layers = dict(zip(("pos", "parse", "entities"), block.columns[1:4], strict=True))
        else:
            block.require(2, "CoNLL-2005")
            frames, layers = props.read_frames(block, 1), {}
        yield Sentence(
            block.words(0), frames, columns.informative(layers), origin=block.lines[0].place
        )


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        table = [
            sentence.words,
            columns.layer(sentence, "pos"),
            columns.layer(sentence, "parse", "*"),
            columns.layer(sentence, "entities", "*"),
            columns.at_predicates(sentence, (frame.sense or EMPTY for frame in sentence.frames)),
            columns.lemma_column(sentence),
        ]
        yield columns.render(sentence, [*table, *columns.argument_columns(sentence)])


def layer_of(path: Path) -> tuple[str, str] | None:
    """The section and the layer in a name such as ``train.02.words.gz``."""
    match = _LAYER_FILE.fullmatch(path.name)
    return (match["stem"], match["layer"].lower()) if match else None


def sibling_layers(path: Path) -> dict[str, Path]:
    """The files of the same section: beside ``path``, or in the release's folder a layer.

    ``path`` is the file of its own layer, whatever twin it has.
    """
    named = layer_of(path)
    if named is None:
        return {}
    folders = [path.parent, *(path.parent / ".." / name for name in ("props", *_LAYERS))]
    found = {named[1]: path}
    for file in chain.from_iterable(sorted(f.iterdir()) for f in folders if f.is_dir()):
        other = layer_of(file)
        if other and other[0] == named[0]:
            found.setdefault(other[1], file if file.parent == path.parent else file.resolve())
    return found


def read_layers(files: Mapping[str, Path], encoding: str) -> Iterator[Sentence]:
    """Read a ``props`` file together with ``words`` and any other layers of its section."""
    names = [name for name in _LAYERS if name in files]
    streams = [columns.blocks(read_lines(files[name], encoding)) for name in ("props", *names)]
    for frames_block, *others in zip_longest(*streams):
        layers: dict[str, tuple[str, ...]] = {}
        for name, block in zip(names, others, strict=True):
            _check_aligned(frames_block, files["props"], block, files[name])
            if len(block.columns) != len(_LAYERS[name]):
                raise block.lines[0].error(f"a {name} file has {len(_LAYERS[name])} column(s)")
            layers.update(zip(_LAYERS[name], block.columns, strict=True))
        del layers["words"]
        frames = props.read_frames(frames_block, 0, layers.pop("senses", ()))
        yield Sentence(
            others[0].words(0),
            frames,
            columns.informative(layers),
            origin=frames_block.lines[0].place,
        )


def _check_aligned(one: Block | None, one_file: Path, two: Block | None, two_file: Path) -> None:
    if one and two:
        if len(one.lines) != len(two.lines):
            raise one.lines[0].error(
                f"this sentence has {len(one.lines)} rows, "
                f"but {len(two.lines)} at {two.lines[0].place}"
            )
    elif one:
        raise one.lines[0].error(f"{two_file} ends before this sentence")
    elif two:
        raise two.lines[0].error(f"{one_file} ends before this sentence")
    else:
        raise SrlError(f"{one_file} and {two_file} end before the section's other layers")
