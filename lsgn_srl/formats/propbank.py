"""The unified PropBank release.

Columns: document, sentence number, token index, word, POS, parse, frame file, roleset, then a
bracket column a predicate.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

from lsgn_srl.formats import columns
from lsgn_srl.formats.columns import EMPTY
from lsgn_srl.formats.conll2012 import UNKNOWN_SENSE, UNNAMED_DOCUMENT
from lsgn_srl.io.files import Line
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.sentence import split_roleset


def _lemma_and_sense(roleset: str) -> dict[str, str | None]:
    details = split_roleset(roleset)
    return details | {"sense": None} if details["sense"] == UNKNOWN_SENSE else details


def read(lines: Iterable[Line]) -> Iterator[Sentence]:
    for block in columns.blocks(lines, index_column=2):
        block.require(8, "the PropBank release's layout")
        document, _, _, _, pos, parse, frame_files, rolesets, *arguments = block.columns
        predicates = {
            row: _lemma_and_sense(roleset)
            for row, roleset in enumerate(rolesets)
            if roleset != EMPTY
        }
        yield Sentence(
            block.words(3),
            block.frames(predicates, arguments),
            columns.informative({"pos": pos, "parse": parse, "frame_files": frame_files}),
            document=None if document[0] == UNNAMED_DOCUMENT else document[0],
            origin=block.lines[0].place,
        )


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    for name, members in groupby(sentences, lambda s: s.document or UNNAMED_DOCUMENT):
        for number, sentence in enumerate(members):
            rolesets = (
                f"{columns.lemma_of(sentence, frame)}.{frame.sense or UNKNOWN_SENSE}"
                for frame in sentence.frames
            )
            table = [
                [name] * len(sentence),
                [str(number)] * len(sentence),
                [str(index) for index in range(len(sentence))],
                sentence.words,
                columns.layer(sentence, "pos"),
                columns.layer(sentence, "parse", "*"),
                sentence.layers.get("frame_files") or columns.lemma_column(sentence),
                columns.at_predicates(sentence, rolesets),
                *columns.argument_columns(sentence),
            ]
            yield columns.render(sentence, table)
