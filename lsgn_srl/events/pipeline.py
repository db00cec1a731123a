"""From documents to rows: sentences, then frames, then the steps that need a whole section."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Protocol

from lsgn_srl.entities.mentions import Parsed
from lsgn_srl.entities.pronouns import PronounResolver
from lsgn_srl.entities.short_forms import ShortForms
from lsgn_srl.events.event import Row
from lsgn_srl.events.rows import RowMaker, Surroundings
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.sections import Section, blamed, read_sections
from lsgn_srl.language.prose import Located
from lsgn_srl.structures import Span
from lsgn_srl.structures.document import Document
from lsgn_srl.structures.reading import Reading


class Tally(Protocol):
    def problem(self, error: SrlError) -> None: ...

    def add(self, sentences: int, rows: int) -> None: ...


_resolver = lru_cache(maxsize=4)(PronounResolver)


def _source(document: Document, located: Located, words: Span) -> Row:
    start, end = (document.shift + offset for offset in located.source_of(words))
    return {"source_start": start, "source_end": end, "page": document.page_at(start)}


def section_rows(
    engine: Engine, maker: RowMaker, section: Section, readings: Sequence[Reading], tally: Tally
) -> Iterator[Row]:
    document, labelled, parsed = section.document, {}, {}
    for (index, located), reading in zip(section.sentences.items(), readings, strict=True):
        if reading.fault is not None:
            tally.problem(blamed(document, index, reading.fault))
            continue
        frames = engine.trusted(reading.frames, document.language or section.rules)
        labelled[index] = replace(located.sentence, frames=frames, names=reading.names)
        if reading.tree is not None and reading.vectors is not None:
            parsed[index] = Parsed(labelled[index], reading.tree, reading.vectors)
    scorer = engine.backend.pronoun_scorer if parsed else None
    resolver = _resolver(scorer) if scorer else None
    short_forms = ShortForms(parsed, document, section.rules, maker.alias_table, resolver)
    kept = {maker.kept_name(name): value for name, value in document.metadata.items()}
    for index, sentence in labelled.items():
        around = Surroundings(
            language=document.language or section.rules,
            rules=section.rules,
            tree=parsed[index].tree if index in parsed else None,
            source=partial(_source, document, section.sentences[index]),
            short=partial(short_forms.of, index),
        )
        rows = [row | kept for row in maker(document.id, index, sentence, around)]
        tally.add(1, len(rows))
        yield from rows


def extract_rows(
    engine: Engine, maker: RowMaker, documents: Iterable[Document], tally: Tally
) -> Iterator[Row]:
    for section, readings in read_sections(engine, documents, tally.problem):
        yield from section_rows(engine, maker, section, readings, tally)
