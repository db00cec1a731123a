"""What the one-token-a-line formats share: blocks of rows, and a bracket column a predicate."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.language.spelling import SURROGATE
from lsgn_srl.structures import Frame, Sentence, brackets

EMPTY = "-"
SKELETON_WORD = "[WORD]"

# Only spaces and tabs separate cells: a word may hold a no-break space.
_CELL = re.compile(r"[^ \t]+")


def split_cells(text: str) -> list[str]:
    # Printable text has no space but the plain one, and `split` is several times as fast.
    return text.split() if text.isprintable() else _CELL.findall(text.strip())


class Block(NamedTuple):
    """The rows of one sentence."""

    lines: Sequence[Line]
    columns: Sequence[tuple[str, ...]]

    @classmethod
    def of(cls, lines: Sequence[Line], rows: Sequence[Sequence[str]]) -> "Block":
        width = Counter(map(len, rows)).most_common(1)[0][0]
        for line, row in zip(lines, rows, strict=True):
            if len(row) != width:
                raise line.error(
                    f"{len(row)} columns, where other rows of the sentence have {width}; "
                    "is a column missing, or the blank line between two sentences?"
                )
        return cls(lines, list(zip(*rows, strict=True)))

    def require(self, width: int, layout: str) -> None:
        if len(self.columns) < width:
            raise self.lines[0].error(
                f"{len(self.columns)} columns, but {layout} has at least {width}"
            )

    def words(self, column: int) -> tuple[str, ...]:
        if all(word == SKELETON_WORD for word in self.columns[column]):
            raise self.lines[0].error(
                f"this is a skeleton: every word is {SKELETON_WORD}, "
                "and the words must be filled in from the treebank first"
            )
        return self.columns[column]

    def check_counts(self, predicates: int, columns: int) -> None:
        if predicates != columns:
            raise self.lines[0].error(
                f"the sentence has {predicates} predicate rows but {columns} argument columns"
            )

    def frames(
        self, predicates: Mapping[int, Mapping[str, str | None]], columns: Sequence[Sequence[str]]
    ) -> tuple[Frame, ...]:
        """Pair predicate rows, each with its lemma and sense, with bracket columns, in order."""
        if not predicates and len(columns) == 1 and set(columns[0]) == {"*"}:
            return ()
        self.check_counts(len(predicates), len(columns))
        try:
            return tuple(
                Frame.from_pieces(row, brackets.from_cells(cells), **details)
                for (row, details), cells in zip(predicates.items(), columns, strict=True)
            )
        except brackets.BracketError as error:
            raise self.lines[error.row].error(error) from None


def _is_comment(row: Sequence[str], index_column: int | None) -> bool:
    """A word can be "#" too, but then its row has the columns of any other."""
    if not row or not row[0].startswith("#"):
        return False
    if index_column is not None:
        return len(row) <= index_column or not row[index_column].isdecimal() or row[0] == "#"
    return len(row) > 1 and not any(cell == EMPTY or brackets.is_cell(cell) for cell in row[1:])


def blocks(lines: Iterable[Line], *, index_column: int | None = None) -> Iterator[Block]:
    """Group rows into sentences: by token index where rows have one, otherwise by blank lines."""
    held: list[Line] = []
    rows: list[list[str]] = []
    longest = limits.TOKENS.value
    for line in lines:
        row = split_cells(line.text)
        if _is_comment(row, index_column):
            continue
        boundary = not row if index_column is None else row[index_column:][:1] == ["0"]
        if boundary and rows:
            yield Block.of(held, rows)
            held, rows = [], []
        if not row:
            continue
        if index_column is not None and row[index_column:][:1] != [str(len(rows))]:
            raise line.error(f"expected the token index {len(rows)} in column {index_column + 1}")
        if len(rows) == longest:
            raise held[0].error(limits.TOKENS.refusal())
        held.append(line)
        rows.append(row)
    if rows:
        yield Block.of(held, rows)


def informative(layers: Mapping[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
    """The layers that hold more than placeholders."""
    return {name: cells for name, cells in layers.items() if not set(cells) <= {EMPTY, "*"}}


def layer(sentence: Sentence, name: str, default: str = EMPTY) -> list[str]:
    return list(sentence.layers.get(name) or [default] * len(sentence))


def lemma_of(sentence: Sentence, frame: Frame) -> str:
    """A predicate row must be marked, so the word stands in for an unknown lemma."""
    lemma = frame.lemma or "_".join(sentence.words[frame.predicate].lower().split())
    return lemma if lemma not in ("", EMPTY) and not brackets.is_cell(lemma) else "_"


def at_predicates(sentence: Sentence, cells: Iterable[str], others: str = "") -> list[str]:
    """A column with ``cells`` on the predicate rows and the layer ``others`` elsewhere."""
    column = layer(sentence, others)
    for predicate, cell in zip(sentence.predicates, cells, strict=True):
        column[predicate] = cell
    return column


def lemma_column(sentence: Sentence, others: str = "") -> list[str]:
    return at_predicates(sentence, (lemma_of(sentence, f) for f in sentence.frames), others)


def argument_columns(sentence: Sentence) -> list[list[str]]:
    try:
        return [brackets.to_cells(frame.pieces, len(sentence)) for frame in sentence.frames]
    except SrlError as error:
        raise sentence.error(str(error)) from None


def check_cells(sentence: Sentence, cells: Iterable[str]) -> None:
    for cell in cells:
        if split_cells(cell) != [cell] or "\n" in cell or "\r" in cell or SURROGATE.search(cell):
            raise sentence.error(f"{cell!r} cannot be one column; json and jsonlines can hold it")


def render(sentence: Sentence, columns: Sequence[Sequence[str]]) -> str:
    """Aligned rows and the blank line after them."""
    for column in columns:
        check_cells(sentence, set(column))
    widths = [max(map(len, column), default=0) for column in columns]
    rows = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in zip(*columns, strict=True))
    return "".join(f"{row}\n" for row in rows) + "\n" if len(sentence) else ""
