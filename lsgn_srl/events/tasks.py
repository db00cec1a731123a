"""What a parted job can make of its documents."""

from dataclasses import dataclass, replace
from pathlib import Path

from lsgn_srl.events.pipeline import extract_rows, read_sections
from lsgn_srl.events.rows import RowMaker
from lsgn_srl.events.tally import Tally
from lsgn_srl.events.writers import TableWriter
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.structures import vectors
from lsgn_srl.structures.document import Document

# A longer sentence goes without vectors, which would fill megabytes.
_MOST_VECTORS = 200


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
            for section, readings in read_sections(engine, documents, tally):
                for example, reading in zip(section.examples, readings, strict=True):
                    if reading.vectors is None:
                        raise SrlError(reading.fault or "a teacher must be a span graph")
                    answer = to_answer(replace(example.sentence, frames=reading.frames))
                    if len(example) <= _MOST_VECTORS:
                        answer[vectors.LAYER] = vectors.to_cells(reading.vectors)
                    stream.write(dump_line(answer))
                    tally.add(1, len(reading.frames))
