"""What a parted job can make of its documents."""

from dataclasses import dataclass
from pathlib import Path

from lsgn_srl import outputs
from lsgn_srl.extraction.documents import Document
from lsgn_srl.extraction.events import RowMaker
from lsgn_srl.extraction.extractor import Tally, answered_sentences, document_jobs, extract_rows
from lsgn_srl.extraction.writers import write_table
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.labelling.engine import Engine, word_classes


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
class Answers:
    """Labelled sentences, as a corpus to train on."""

    suffix: str = "jsonl.gz"

    def write(self, engine: Engine, documents: list[Document], path: Path, tally: Tally) -> None:
        with outputs.writing(path) as stream:
            for _, _, sentence in answered_sentences(
                engine.run(document_jobs(engine, documents)), tally
            ):
                stream.write(dump_line(to_answer(sentence)))
                tally.add(1, len(sentence.frames))
