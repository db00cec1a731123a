"""The columns of SENNA's output and of PropBank.Br, which are read but not written."""

import re
from collections.abc import Iterable, Iterator, Sequence

from lsgn_srl.formats import columns
from lsgn_srl.formats.columns import EMPTY
from lsgn_srl.io.files import Line
from lsgn_srl.structures import Frame, Sentence, bio
from lsgn_srl.structures.brackets import is_cell

_IOBES = re.compile(r"O|[BIES]-\S+")
_AS_BIO = {"S": "B", "E": "I"}
_SENNA_TARGET = 4
_BRAZILIAN_COLUMNS = 9


def is_senna_row(cells: Sequence[str]) -> bool:
    """Word, tag, chunk, entity, the predicate or a dash, a column a predicate, and the parse."""
    tags = [*cells[2:_SENNA_TARGET], *cells[_SENNA_TARGET + 1 : -1]]
    return len(cells) > _SENNA_TARGET and all(map(_IOBES.fullmatch, tags))


def read_senna(lines: Iterable[Line]) -> Iterator[Sentence]:
    for block in columns.blocks(lines):
        block.require(_SENNA_TARGET + 1, "SENNA's output")
        words, pos, _, _, targets, *rest = block.columns
        layers = {"pos": pos}
        if rest and all(map(is_cell, rest[-1])):
            layers["parse"] = rest.pop()
        predicates = [row for row, cell in enumerate(targets) if cell != EMPTY]
        block.check_counts(len(predicates), len(rest))
        with block.lines[0].blamed():
            tags = ([_AS_BIO.get(tag[0], tag[0]) + tag[1:] for tag in cells] for cells in rest)
            frames = tuple(map(Frame.from_pieces, predicates, map(bio.from_tags, tags)))
        yield Sentence(words, frames, layers, origin=block.lines[0].place)


def _lemma_column(cells: Sequence[str]) -> int:
    return max(index for index, cell in enumerate(cells) if index == 0 or not is_cell(cell))


def is_brazilian_row(cells: Sequence[str]) -> bool:
    """Number, word, lemma, tag, more columns with a parse among them, the predicate, its roles."""
    if len(cells) < _BRAZILIAN_COLUMNS or not cells[0].isdecimal():
        return False
    return any(map(is_cell, cells[5 : _lemma_column(cells)])) and not cells[2].isdecimal()


def read_propbank_br(lines: Iterable[Line]) -> Iterator[Sentence]:
    for block in columns.blocks(lines):
        block.require(_BRAZILIAN_COLUMNS, "PropBank.Br")
        place = _lemma_column([column[0] for column in block.columns])
        lemmas = enumerate(block.columns[place])
        predicates = {row: {"lemma": lemma} for row, lemma in lemmas if lemma != EMPTY}
        frames = block.frames(predicates, block.columns[place + 1 :])
        yield Sentence(block.columns[1], frames, origin=block.lines[0].place)
