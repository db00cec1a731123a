"""What a parted job can make of its documents."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lsgn_srl.extraction.events.pipeline import extract_rows
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.extraction.events.writers import TableWriter
from lsgn_srl.extraction.jobs.tally import Tally
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.sections import read_sections
from lsgn_srl.structures import Sentence, pairs, trees, vectors
from lsgn_srl.structures.document import Document
from lsgn_srl.structures.reading import Reading

# A longer sentence goes without vectors, which would fill megabytes.
_MOST_VECTORS = 200
# A role that scores less has a probability under 3%.
_NEAR_MISS = -3.5


def _lesson(sentence: Sentence, reading: Reading) -> dict[str, Any]:
    answer = to_answer(sentence.with_labels(reading.frames, reading.names, reading.further_columns))
    if reading.tree is not None:
        answer |= trees.layers_of(reading.tree)
    if reading.pairs:
        answer[pairs.LAYER] = pairs.to_cells(reading.pairs, len(sentence))
    if reading.vectors is not None and len(sentence) <= _MOST_VECTORS:
        answer[vectors.LAYER] = vectors.to_cells(reading.vectors)
    return answer


@dataclass(frozen=True)
class TableTask:
    """Rows of events or of arguments."""

    maker: RowMaker
    writer: TableWriter
    #: Kept columns, by the name that the folder has for each and the name that it has today.
    renamed: tuple[tuple[str, str], ...] = ()

    @property
    def suffix(self) -> str:
        return self.writer.format

    @property
    def settings(self) -> dict[str, Any]:
        rows = {
            name: getattr(self.maker, name) for name in ("rows", "only", "min_score", "aliases")
        }
        table = {"format": self.writer.format, "bom": self.writer.bom}
        return rows | table | {"columns": list(self.writer.columns)}

    def as_begun(self, settings: dict[str, Any]) -> "TableTask":
        """A folder's parts all have the same columns, so it goes without those that are new."""
        kept = [name for name in self.writer.columns if name not in self.maker.columns]
        begun = settings.get("columns", [])
        own = {name: self.maker.columns.get(name) for name in begun[: len(begun) - len(kept)]}
        if None in own.values() or [*map(self.maker.kept_name, begun[len(own) :])] != kept:
            return self
        # A release only adds columns after those of the first. Any other difference is the user's.
        is_earlier = "language" in own and list(own) == list(self.maker.columns)[: len(own)]
        if not is_earlier or list(self.writer.columns) != [*self.maker.columns, *kept]:
            return self
        renamed = tuple(zip(begun[len(own) :], kept, strict=True))
        columns: Any = own | {old: self.writer.columns[new] for old, new in renamed}
        return TableTask(self.maker, replace(self.writer, columns=columns), renamed)

    def write(self, engine: Engine, documents: list[Document], path: Path, tally: Tally) -> None:
        rows = extract_rows(engine, self.maker, documents, tally, workers=0)
        if self.renamed:
            rows = (row | {old: row[new] for old, new in self.renamed} for row in rows)
        self.writer.write(rows, path, tally.problem)


@dataclass(frozen=True)
class TaughtCorpus:
    """A corpus for a student: labelled sentences, with the teacher's vector for each word."""

    suffix: str = "jsonl"

    @property
    def settings(self) -> dict[str, Any]:
        return {"suffix": self.suffix}

    def as_begun(self, settings: dict[str, Any]) -> "TaughtCorpus":
        return self

    def write(self, engine: Engine, documents: list[Document], path: Path, tally: Tally) -> None:
        with outputs.writing(path) as stream:
            for section, readings in read_sections(engine, documents, tally.problem, _NEAR_MISS):
                for example, reading in zip(section.examples, readings, strict=True):
                    if reading.vectors is None:
                        raise SrlError(reading.fault or "a teacher must be a span graph")
                    stream.write(dump_line(_lesson(example.sentence, reading)))
                    tally.add(1, len(reading.frames))
