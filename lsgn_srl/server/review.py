"""What the page is told of a file: its documents, and their sentences with frames and rows."""

from collections.abc import Callable, Iterator
from typing import Any

from lsgn_srl.extraction.documents.options import ReadOptions
from lsgn_srl.extraction.documents.reading import kind_of, read_file
from lsgn_srl.extraction.documents.settling import settled
from lsgn_srl.extraction.events.event import NUMBERED, Row
from lsgn_srl.extraction.events.participants import Event
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.pipeline import passage_of
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.extraction.explorer.data import marks_of
from lsgn_srl.extraction.explorer.places import places_of
from lsgn_srl.extraction.jobs.tally import Tally
from lsgn_srl.io import files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.sections import Section, split
from lsgn_srl.language.english.meanings import explain
from lsgn_srl.server.scheduler import Work, in_steps, read_in_steps
from lsgn_srl.structures import Span
from lsgn_srl.structures.document import Document
from lsgn_srl.structures.example import Example

Send = Callable[[dict[str, Any]], None]

_SENTENCES_A_REPORT = 20


def _announced(section: Section, send: Send) -> Iterator[Example]:
    """Says how far into the document the model has come."""
    for count, located in enumerate(section.sentences.values()):
        if count % _SENTENCES_A_REPORT == 0:
            send({"reached": section.document.shift + located.source_of(Span(0, 1)).start})
        yield Example(located.sentence, wants_vectors=True)


def _page_event(passage: Passage, index: int, event: Event, row: Row) -> Row:
    """``speaker`` is the sentence and the word that the row's source comes from."""
    frame = event.frame
    speaker: tuple[int, int] | None = None if frame.source is None else (index, frame.source)
    if speaker is None and row["according_to"]:
        speaker = passage.forms.speaker_of(index, frame.predicate)
    return {
        "index": frame.predicate,
        "row": row,
        "marks": marks_of(row),
        "places": places_of(row),
        "speaker": speaker and list(speaker),
        "meanings": {role: explain(frame.roleset, role)[0] for role in NUMBERED},
    }


def _sentences(maker: RowMaker, section: Section, passage: Passage) -> Iterator[Row]:
    """``offsets`` count in the sentence's own text, and ``source`` in the document's."""
    document = section.document
    for index, parsed in passage.sentences.items():
        sentence, offsets = parsed.sentence, parsed.sentence.offsets or ()
        in_source = map(section.sentences[index].block.source_of, offsets)
        source = [[document.shift + edge for edge in word] for word in in_source]
        events = maker.by_event(passage, index)
        yield {
            "sentence": {
                "index": index,
                "text": encodable(sentence.typed_text),
                "words": sentence.words,
                "offsets": [[a - offsets[0].start, b - offsets[0].start] for a, b in offsets],
                "source": source,
                "pages": [document.page_at(start) for start, _ in source],
                "events": [_page_event(passage, index, event, row) for event, row in events],
            }
        }


def _about(document: Document) -> Row:
    fields = {name: getattr(document, name) for name in ("id", "text", "language")}
    return {"document": fields | {"about": document.metadata}}


def review(engine: Engine, name: str, content: bytes, column: str | None, send: Send) -> Work[None]:
    def report(error: SrlError) -> None:
        send({"problem": str(error)})

    maker, tally = RowMaker(only=engine.only), Tally(report, report)
    languages = engine.settings.language, engine.backend.language
    with files.standing_in(name, content) as path:
        about = () if (kind := kind_of(path)) and kind.is_table else ("author", "date")
        read = settled(read_file(path, ReadOptions(column, keep=about)), *languages)
        try:
            for document in tally.documents_among(read):
                send(_about(document))
                for reason, text in document.set_aside:
                    send({"setAside": {"id": document.id, "reason": reason, "text": text}})
                for section in split(engine, document, tally.problem):
                    readings = yield from read_in_steps(engine, _announced(section, send))
                    passage = passage_of(engine, maker, section, readings, tally)
                    yield from in_steps(map(send, _sentences(maker, section, passage)))
                yield []
        except SrlError as error:
            report(error)
    send({"done": list(maker.columns)})
