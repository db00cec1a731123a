"""The rows of frames that a person has corrected on the page, by the same rules as all others."""

from dataclasses import replace

import msgspec

from lsgn_srl.extraction.entities.short_forms import Entity
from lsgn_srl.extraction.events.event import Row
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.corrections import restated, with_claim
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.english.meanings import explain
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.splitter import sentence_at
from lsgn_srl.server.review import page_event
from lsgn_srl.server.scheduler import Work
from lsgn_srl.structures import Argument, Frame, Sentence, Span
from lsgn_srl.structures.dates import day_or_year
from lsgn_srl.structures.document import Document
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading
from lsgn_srl.structures.sentence import in_reading_order
from lsgn_srl.structures.stance import HAPPENED


class _GivenArgument(msgspec.Struct):
    role: str
    start: int
    end: int


class _GivenFrame(msgspec.Struct):
    index: int
    arguments: list[_GivenArgument]
    stance: str | None = None


class PageCorrection(msgspec.Struct):
    """A sentence as the page was told of it, with its document's fields and a person's frames."""

    id: str
    language: str
    date: str | int | None
    index: int
    text: str
    offsets: list[tuple[int, int]]
    source: list[tuple[int, int]]
    pages: list[int | None]
    entities: list[tuple[int, int, str | None, str | None]]
    frames: list[_GivenFrame]


def _corrected_events(
    engine: Engine, asked: PageCorrection, sentence: Sentence, reading: Reading
) -> list[Row]:
    frames = {frame.predicate: frame for frame in reading.frames}
    for one in asked.frames:
        old = frames.get(one.index, Frame.bare(one.index, pos="verb"))
        arguments = (
            Argument(a.role, a.start, a.end, 1.0, *explain(old.roleset, a.role))
            for a in one.arguments
        )
        edited = replace(old, arguments=in_reading_order(arguments))
        claim = with_claim(edited, old, restated(old, None, None)).claim
        frames[one.index] = replace(edited, claim=claim)
    labelled = replace(
        sentence, frames=tuple(frames[index] for index in sorted(frames)), names=reading.names
    )
    parsed, given = Parsed(labelled, reading.tree), {one.index: one for one in asked.frames}
    turns = tuple(
        (start, page) for (start, _), page in zip(asked.source, asked.pages, strict=True) if page
    )
    passage = Passage(
        Document(
            asked.id,
            asked.id,
            "",
            (),
            pages=turns,
            language=asked.language,
            date=day_or_year(asked.date),
        ),
        {asked.index: parsed},
        engine.splitter.for_language(asked.language).language,
        locate=lambda _, words: Span(asked.source[words.start][0], asked.source[words.end - 1][1]),
        given=given,
    )
    passage.forms.known |= {
        (asked.index, Span(a, b)): Entity(*rest) for a, b, *rest in asked.entities
    }
    found = []
    for event, row in RowMaker().by_event(passage, asked.index):
        if correction := given.get(event.frame.predicate):
            if correction.stance:
                row["stance"], row["happened"] = (
                    correction.stance,
                    float(correction.stance == HAPPENED),
                )
            found.append(page_event(parsed, event, row))
    return found


def corrected(engine: Engine, body: bytes) -> Work[list[Row]]:
    """The rows of the frames that a person has given in one sentence."""
    try:
        asked = msgspec.json.decode(body, type=PageCorrection)
    except msgspec.DecodeError as error:
        raise SrlError(f"not a correction: {error}") from None
    limits.TOKENS.check(len(asked.offsets))
    if not 0 < len(asked.offsets) == len(asked.source) == len(asked.pages):
        raise SrlError("not a correction: it needs a place for each word")
    sentence = sentence_at(asked.text, [Span(*offset) for offset in asked.offsets])
    if not all(sentence.words):
        raise SrlError("not a correction: one of its words is empty")
    [reading] = yield [Example(sentence)]
    return _corrected_events(engine, asked, sentence, reading)
