"""CoNLL-2012 and OntoNotes 5 (v4 and v12).

Columns: document, part, token index, word, POS, parse, lemma, frameset, word sense, speaker,
entity, a bracket column a predicate, coreference.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from lsgn_srl.formats import columns
from lsgn_srl.formats.columns import EMPTY
from lsgn_srl.io.files import Line
from lsgn_srl.structures import Sentence

UNKNOWN_SENSE = "XX"
UNNAMED_DOCUMENT = "-"
DOCUMENT_MARK = re.compile(r"\s*#\s*(begin|end)\s+document\b")


def read(lines: Iterable[Line]) -> Iterator[Sentence]:
    rows = (line for line in lines if not DOCUMENT_MARK.match(line.text))
    for block in columns.blocks(rows, index_column=2):
        block.require(12, "CoNLL-2012")
        document, part, _, _, pos, parse, lemmas, framesets, *rest = block.columns
        word_senses, speakers, entities, *arguments, coreference = rest
        if not part[0].isdecimal():
            raise block.lines[0].error(f"expected a part number in column 2, not {part[0]!r}")
        # A lemma does not mark a predicate: rows with a word sense have one too.
        predicates = {
            row: {"lemma": lemmas[row], "sense": None if sense == UNKNOWN_SENSE else sense}
            for row, sense in enumerate(framesets)
            if sense != EMPTY
        }
        layers = {
            "pos": pos,
            "parse": parse,
            "lemmas": tuple(EMPTY if row in predicates else x for row, x in enumerate(lemmas)),
            "word_senses": word_senses,
            "speakers": speakers,
            "entities": entities,
            "coreference": coreference,
        }
        yield Sentence(
            block.words(3),
            block.frames(predicates, arguments),
            columns.informative(layers),
            document=None if document[0] == UNNAMED_DOCUMENT else document[0],
            part=int(part[0]),
            origin=block.lines[0].place,
        )


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    for (name, part), members in groupby(
        sentences, lambda sentence: (sentence.document or UNNAMED_DOCUMENT, sentence.part)
    ):
        yield f"#begin document ({name}); part {part:03d}\n"
        for sentence in members:
            senses = (frame.sense or UNKNOWN_SENSE for frame in sentence.frames)
            table = [
                [name] * len(sentence),
                [str(part)] * len(sentence),
                [str(index) for index in range(len(sentence))],
                sentence.words,
                columns.layer(sentence, "pos"),
                columns.layer(sentence, "parse", "*"),
                columns.lemma_column(sentence, "lemmas"),
                columns.at_predicates(sentence, senses),
                columns.layer(sentence, "word_senses"),
                columns.layer(sentence, "speakers"),
                columns.layer(sentence, "entities", "*"),
                *columns.argument_columns(sentence),
                columns.layer(sentence, "coreference"),
            ]
            yield columns.render(sentence, table)
        yield "#end document\n"
