"""What a parted job can make of its documents."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lsgn_srl.events.pipeline import extract_rows, read_sections
from lsgn_srl.events.rows import RowMaker
from lsgn_srl.events.tally import Tally
from lsgn_srl.events.writers import TableWriter
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.structures import Sentence, pairs, trees, vectors
from lsgn_srl.structures.document import Document
from lsgn_srl.structures.reading import Reading

# A longer sentence goes without vectors, which would fill megabytes.
_MOST_VECTORS = 200
# A role that scores less has a probability under 3%.
_NEAR_MISS = -3.5


def _lesson(sentence: Sentence, reading: Reading) -> dict[str, Any]:
    answer = to_answer(replace(sentence, frames=reading.frames, names=reading.names))
    if reading.tree is not None:
        answer |= trees.layers_of(reading.tree)
    if reading.pairs:
        answer[pairs.LAYER] = pairs.to_cells(reading.pairs, len(sentence))
    if reading.vectors is not None and len(sentence) <= _MOST_VECTORS:
        answer[vectors.LAYER] = vectors.to_cells(reading.vectors)
    return answer


@dataclass(frozen=True)
class Tables:
    """Rows of events or of arguments."""

    maker: RowMaker
    writer: TableWriter

    @property
    def suffix(self) -> str:
        return self.writer.format

    def write(self, engine: Engine, documents: list[Document], path: Path, tally: Tally) -> None:
        self.writer.write(extract_rows(engine, self.maker, documents, tally), path, tally.problem)


@dataclass(frozen=True)
class TaughtCorpus:
    """A corpus for a student: labelled sentences, with the teacher's vector for each word."""

    suffix: str = "jsonl"

    def write(self, engine: Engine, documents: list[Document], path: Path, tally: Tally) -> None:
        with outputs.writing(path) as stream:
            for section, readings in read_sections(engine, documents, tally, _NEAR_MISS):
                for example, reading in zip(section.examples, readings, strict=True):
                    if reading.vectors is None:
                        raise SrlError(reading.fault or "a teacher must be a span graph")
                    stream.write(dump_line(_lesson(example.sentence, reading)))
                    tally.add(1, len(reading.frames))
