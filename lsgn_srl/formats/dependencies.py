"""CoNLL-2009 and CoNLL-U, which are read but not written.

CoNLL-2009 and Universal Propositions 1.0 put each role on its head, in a column a predicate, and
heads are widened to spans. Release 2.0 lists spans on the predicate's row, and the Finnish
PropBank has its roles among the enhanced dependencies. Plain CoNLL-U gives
sentences without frames. Its trees are kept, and so are ``Happened=RATING`` and ``Unframed=Yes`` in
its last column.

The library `conllu` names no line in its errors, and knows none of these role columns.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from lsgn_srl.formats import columns
from lsgn_srl.formats.columns import Block
from lsgn_srl.io import limits
from lsgn_srl.io.files import Line
from lsgn_srl.structures import Argument, Frame, Sentence, roles, trees
from lsgn_srl.structures.sentence import split_roleset
from lsgn_srl.structures.widening import Tree

BLANK = "_"
# Contractions such as 4-5, and empty nodes such as 8.1, are not words.
_NOT_A_WORD = re.compile(r"\d+[-.]\d+\s")
_SPAN = re.compile(r"([^:|]+):(\d+)-(\d+)")
_HEAD = re.compile(r"([^:|]+):(\d+)")
_RATING = re.compile(r"(?:^|\|)Happened=([^|]*)", re.I)
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)")
_COLUMNS = re.compile(r"#\s*global\.columns\s*=(.*)")
_STANDARD = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_PROPOSITIONS = ["UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS"]
_FINNISH_SENSE = re.compile(r"PBSENSE=([^|]+)")
_FINNISH_ROLE = re.compile(r"(\d+):PBArg_?([^|]+)")


def split_row(text: str) -> list[str]:
    """Tabs part the cells where there are any, since a word may hold a space."""
    cells = text.strip().split("\t") if "\t" in text.strip() else columns.split_cells(text)
    return [cell.strip() or BLANK for cell in cells]


def _blocks(lines: Iterable[Line]) -> Iterator[Block]:
    for is_blank, group in groupby(lines, lambda line: not line.text.strip()):
        kept = [line for line in group if not line.text.lstrip().startswith("#")]
        kept = [] if is_blank else [line for line in kept if not _NOT_A_WORD.match(line.text)]
        rows = [split_row(line.text) for line in kept]
        for number, (line, row) in enumerate(zip(kept, rows, strict=True), 1):
            if row[0] != str(number):
                raise line.error(f"expected the token number {number} in column 1")
        if len(rows) > limits.TOKENS.value:
            raise kept[0].error(limits.TOKENS.refusal())
        if rows:
            yield Block.of(kept, rows)


def _tree(block: Block, heads: Sequence[str], relations: Sequence[str]) -> Tree:
    for line, head in zip(block.lines, heads, strict=True):
        if not head.isdecimal() or int(head) > len(heads):
            raise line.error(f"{head!r} is not the number of a head, which widening a role needs")
    with block.lines[0].blamed():
        return Tree(block.columns[1], [int(head) - 1 for head in heads], relations)


def _frame(predicate: int, roleset: str, pieces: Iterable[Argument]) -> Frame:
    frame = Frame.from_pieces(predicate, pieces, **split_roleset(roleset))
    return frame if frame.verb else replace(frame, verb=Frame.bare(predicate).verb)


def _spans(tree: Tree, predicate: int, marked: Sequence[tuple[int, str]]) -> Iterator[Argument]:
    """A modal can head its whole clause, but is an argument alone."""
    heads = [head for head, _ in marked]
    for head, role in marked:
        is_alone = roles.is_verb(role) or roles.modifier(role) == "MOD"
        yield Argument(role, *tree.widen(head, head if is_alone else predicate, heads))


def _finnish(block: Block) -> Iterator[Frame]:
    tree = _tree(block, *block.columns[6:8])
    links = [
        (row, link)
        for row, cell in enumerate(block.columns[8])
        for link in _FINNISH_ROLE.findall(cell)
    ]
    for predicate, cell in enumerate(block.columns[9]):
        if sense := _FINNISH_SENSE.search(cell):
            own = ((row, name) for row, (number, name) in links if int(number) == predicate + 1)
            marked = [(row, "ARG" + name.replace("_", "-").upper()) for row, name in own]
            yield _frame(predicate, sense[1], _spans(tree, predicate, marked))


def _widened(
    block: Block, rolesets: Mapping[int, str], first: int, tree_columns: Sequence[Sequence[str]]
) -> list[Frame]:
    """The frames of the role columns, which start at ``first``."""
    role_columns = block.columns[first:]
    if not rolesets and all(set(cells) == {BLANK} for cells in role_columns):
        return []
    block.check_counts(len(rolesets), len(role_columns))
    tree, frames = _tree(block, *tree_columns), []
    for (predicate, roleset), cells in zip(rolesets.items(), role_columns, strict=True):
        marked = [
            (head, cell.partition("|")[0]) for head, cell in enumerate(cells) if cell != BLANK
        ]
        frames.append(_frame(predicate, roleset, _spans(tree, predicate, marked)))
    return frames


def _listed(block: Block, rolesets: Mapping[int, str]) -> Iterator[Frame]:
    """The frames of release 2.0, whose spans count from 1 and include both ends."""
    for predicate, roleset in rolesets.items():
        cell, heads = block.columns[12][predicate], block.columns[11][predicate]
        if cell == BLANK and (marked := [(int(h) - 1, role) for role, h in _HEAD.findall(heads)]):
            if not all(0 <= head < len(block.lines) for head, _ in marked):
                raise block.lines[predicate].error(f"{heads!r} names a word outside the sentence")
            yield _frame(
                predicate, roleset, _spans(_tree(block, *block.columns[6:8]), predicate, marked)
            )
            continue
        matches = [_SPAN.fullmatch(item) for item in cell.split("|") if item != BLANK]
        if not all(matches):
            raise block.lines[predicate].error(f"{cell!r} is not a list of spans such as A1:3-5")
        pieces = (Argument(m[1], int(m[2]) - 1, int(m[3])) for m in matches if m)
        yield _frame(predicate, roleset, pieces)


def _marked(cells: Sequence[str]) -> dict[int, str]:
    return {row: cell for row, cell in enumerate(cells) if cell != BLANK}


def _ratings(block: Block) -> Iterator[str]:
    for line, cell in zip(block.lines, block.columns[9], strict=True):
        match = _RATING.search(cell)
        if match and not _NUMBER.fullmatch(match[1]):
            raise line.error(f"Happened must be a number from -1 to 1, not {match[1]!r}")
        yield match[1] if match else BLANK


def _tree_layers(block: Block) -> dict[str, tuple[str, ...]]:
    """A tree that is not whole is left out."""
    tags, parents, relations = (block.columns[number] for number in (3, 6, 7))
    layers = {trees.TAGS: tags, trees.RATINGS: tuple(_ratings(block))}
    notes = (cell.lower().split("|") for cell in block.columns[9])
    layers[trees.UNFRAMED] = tuple(trees.YES if "unframed=yes" in n else BLANK for n in notes)
    if all(cell.isdecimal() and int(cell) <= len(parents) for cell in parents):
        layers |= {trees.PARENTS: parents, trees.RELATIONS: relations}
    return layers


def _sentence(block: Block, frames: Iterable[Frame], **cells: Sequence[str]) -> Sentence:
    layers = {name: tuple(column) for name, column in cells.items() if set(column) != {BLANK}}
    found = tuple(frames)
    with block.lines[0].blamed():
        return Sentence(block.columns[1], found, layers, origin=block.lines[0].place)


def _in_standard_order(lines: Iterable[Line]) -> Iterator[Line]:
    """A ``# global.columns`` line can list the columns in any order, and leave some out."""
    names: list[str] = []
    for line in lines:
        if match := _COLUMNS.match(line.text):
            names = match[1].upper().split()
            if "FORM" not in names:
                raise line.error(
                    "Universal Propositions 2.0 is released without its words; merge it with its "
                    "treebank first, into CoNLL-U's ten columns and then its own three"
                )
            names = names if "UP:PRED" in names or names[:10] != _STANDARD else []
        elif names and line.text.strip() and not line.text.lstrip().startswith("#"):
            if len(cells := split_row(line.text)) != len(names):
                raise line.error(f"{len(cells)} columns, where global.columns names {len(names)}")
            row = dict(zip(names, cells, strict=True))
            line = line._replace(
                text="\t".join(row.get(n, BLANK) for n in _STANDARD + _PROPOSITIONS)
            )
        yield line


def read_conllu(lines: Iterable[Line]) -> Iterator[Sentence]:
    for block in _blocks(_in_standard_order(lines)):
        block.require(10, "CoNLL-U")
        table, frames = block.columns, []
        if "Y" in table[8]:  # Release 1.0, with its own two columns in place of the last two.
            frames = _widened(block, _marked(table[9]), 10, table[6:8])
        elif len(table) == 13 and all(
            cell == BLANK or ":" in cell for cell in table[11] + table[12]
        ):
            frames = list(_listed(block, _marked(table[10])))
        elif any(map(_FINNISH_SENSE.search, table[9])):
            frames = list(_finnish(block))
        elif len(table) > 10:
            frames = _widened(block, _marked(table[10]), 11, table[6:8])
        yield _sentence(block, frames, pos=table[3], **_tree_layers(block))


def read_conll2009(lines: Iterable[Line]) -> Iterator[Sentence]:
    """Where a gold column is blank, the predicted one beside it stands in."""
    for block in _blocks(lines):
        block.require(14, "CoNLL-2009")
        pairs = (block.columns[number : number + 2] for number in (4, 8, 10))
        tags, heads, relations = (
            predicted if set(gold) == {BLANK} else gold for gold, predicted in pairs
        )
        frames = _widened(block, _marked(block.columns[13]), 14, (heads, relations))
        yield _sentence(block, frames, pos=tags)
