"""``srl-eval.pl``'s input: a lemma column, then a bracket column a predicate. It has no words."""

from collections.abc import Iterable, Iterator, Sequence

from lsgn_srl.formats import columns
from lsgn_srl.formats.columns import EMPTY, Block
from lsgn_srl.io.files import Line
from lsgn_srl.structures import Frame, Sentence


def read_frames(block: Block, first: int, senses: Sequence[str] = ()) -> tuple[Frame, ...]:
    """The frames of a block whose lemma column is ``first``. The lemma marks a predicate."""
    predicates = {
        row: {"lemma": lemma, "sense": senses[row] if senses and senses[row] != EMPTY else None}
        for row, lemma in enumerate(block.columns[first])
        if lemma != EMPTY
    }
    return block.frames(predicates, block.columns[first + 1 :])


def has_words(sentence: Sentence) -> bool:
    return not sentence.words or any(sentence.words)


def read(lines: Iterable[Line]) -> Iterator[Sentence]:
    for block in columns.blocks(lines):
        yield Sentence(("",) * len(block.lines), read_frames(block, 0), origin=block.lines[0].place)


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        table = [columns.lemma_column(sentence), *columns.argument_columns(sentence)]
        yield columns.render(sentence, table)
