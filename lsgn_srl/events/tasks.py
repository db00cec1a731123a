"""What a parted job can make of its documents."""

from dataclasses import dataclass, replace
from pathlib import Path

from lsgn_srl.documents.reading import Document
from lsgn_srl.events.extractor import Tally, answered_sentences, document_jobs, extract_rows
from lsgn_srl.events.rows import RowMaker
from lsgn_srl.events.writers import write_table
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine, word_classes
from lsgn_srl.structures import vectors
from lsgn_srl.structures.example import Example

# A longer sentence goes without vectors, so that its line stays within the limit.
_MOST_VECTORS = 200


@dataclass(frozen=True)
class Tables:
    """Rows of events or of arguments."""

    maker: RowMaker
    suffix: str

    def write(self, engine: Engine, documents: list[Document], path: Path, tally: Tally) -> None:
        word_classes(self.maker.only, engine.backend)
        rows = extract_rows(engine, self.maker, documents, tally)
        write_table(rows, self.maker.columns, path, self.suffix)


@dataclass(frozen=True)
class TaughtCorpus:
    """A corpus for a student: labelled sentences, with the teacher's vector for each word."""

    suffix: str = "jsonl"

    def write(self, engine: Engine, documents: list[Document], path: Path, tally: Tally) -> None:
        jobs = document_jobs(engine, documents)
        unlabelled = ((job, [example.sentence for example in job.examples]) for job in jobs)
        examples = [Example(sentence) for _, _, sentence in answered_sentences(unlabelled, tally)]
        with outputs.writing(path) as stream:
            for example, (frames, _, rows) in zip(examples, engine.read(examples), strict=True):
                if rows is None:
                    raise SrlError("a teacher must be a span graph")
                answer = to_answer(replace(example.sentence, frames=frames))
                if len(example) <= _MOST_VECTORS:
                    answer[vectors.LAYER] = vectors.to_cells(rows)
                stream.write(dump_line(answer))
                tally.add(1, len(frames))
