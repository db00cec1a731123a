"""What the page is told of a file: its documents, and their sentences with frames and rows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from lsgn_srl.documents.options import ReadOptions
from lsgn_srl.documents.reading import read_file
from lsgn_srl.documents.settling import settled
from lsgn_srl.events.event import Row
from lsgn_srl.events.pipeline import section_rows
from lsgn_srl.events.rows import RowMaker
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.integrations.http.scheduler import Work, in_steps, read_in_steps
from lsgn_srl.io import files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.jobs.tally import Tally
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.sections import Section, split
from lsgn_srl.structures import Span
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading

Send = Callable[[dict[str, Any]], None]

_SENTENCES_A_REPORT = 20


def _announced(section: Section, send: Send) -> Iterator[Example]:
    """Says how far into the document the model has come."""
    for count, located in enumerate(section.sentences.values()):
        if count % _SENTENCES_A_REPORT == 0:
            send({"reached": section.document.shift + located.source_of(Span(0, 1)).start})
        yield Example(located.sentence)


def _sentences(section: Section, readings: Sequence[Reading], rows: Sequence[Row]) -> Iterator[Row]:
    """``offsets`` count in the sentence's own text, and ``source`` in the document's."""
    rows_of, shift = defaultdict(list), section.document.shift
    for row in rows:
        rows_of[row["sentence_index"]].append(row)
    for (index, located), reading in zip(section.sentences.items(), readings, strict=True):
        sentence, offsets = located.sentence, located.sentence.offsets or ()
        own = tuple(Span(a - offsets[0].start, b - offsets[0].start) for a, b in offsets)
        alone = replace(sentence, frames=reading.frames, offsets=own, text=sentence.typed_text)
        source = [[shift + edge for edge in located.block.source_of(word)] for word in offsets]
        details = {"index": index, "text": alone.text, "source": source, "rows": rows_of[index]}
        yield {"sentence": to_answer(alone) | details}


def review(engine: Engine, name: str, content: bytes, column: str | None, send: Send) -> Work[None]:
    def report(error: SrlError) -> None:
        send({"problem": str(error)})

    maker, tally = RowMaker(only=engine.only), Tally(report, report)
    languages = engine.settings.language, engine.backend.language
    with files.standing_in(name, content) as path:
        read = settled(read_file(path, ReadOptions(column)), *languages)
        try:
            for document in tally.documents_among(read):
                send({"document": document.id, "text": document.text})
                for section in split(engine, document, tally.problem):
                    readings = yield from read_in_steps(engine, _announced(section, send))
                    rows = yield from in_steps(
                        section_rows(engine, maker, section, readings, tally)
                    )
                    yield from in_steps(map(send, _sentences(section, readings, rows)))
                yield []
        except SrlError as error:
            report(error)
    send({"done": list(maker.columns)})
