"""From documents to rows: sentences, then frames, then the steps that need a whole section."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Protocol

from lsgn_srl.extraction.entities.pronouns import PronounResolver
from lsgn_srl.extraction.events.event import Row
from lsgn_srl.extraction.events.passage import Passage
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.sections import Section, blamed, numbered_sections, read_sections
from lsgn_srl.labelling.workers import may_spread, spread
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures.document import Document
from lsgn_srl.structures.reading import Reading

_resolver = lru_cache(maxsize=4)(PronounResolver)


class Progress(Protocol):
    def problem(self, error: SrlError) -> None: ...

    def add(self, sentences: int, rows: int) -> None: ...


def resolver_of(engine: Engine) -> PronounResolver | None:
    scorer = engine.backend.pronoun_scorer
    return _resolver(scorer) if scorer else None


def passage_of(
    engine: Engine,
    maker: RowMaker,
    section: Section,
    readings: Sequence[Reading],
    progress: Progress,
) -> Passage:
    document, sentences = section.document, {}
    for (index, located), reading in zip(section.sentences.items(), readings, strict=True):
        if reading.fault is not None:
            progress.problem(blamed(document, index, reading.fault))
            continue
        frames = engine.trusted(reading.frames, document.language or section.rules)
        labelled = located.sentence.with_labels(frames, reading.names)
        sentences[index] = Parsed(labelled, reading.tree, reading.vectors)
    return Passage(
        document,
        sentences,
        section.rules,
        locate=lambda index, words: section.sentences[index].source_of(words),
        aliases=maker.alias_table,
        resolver=resolver_of(engine),
    )


def section_rows(
    engine: Engine,
    maker: RowMaker,
    section: Section,
    readings: Sequence[Reading],
    progress: Progress,
) -> Iterator[Row]:
    passage = passage_of(engine, maker, section, readings, progress)
    kept = {maker.kept_name(name): value for name, value in section.document.metadata.items()}
    for index in passage.sentences:
        rows = maker(passage, index)
        progress.add(1, len(rows))
        for row in rows:
            row.update(kept)
            yield row


@dataclass
class _Made:
    """A section's rows and progress, as a worker sends them back."""

    problems: list[SrlError]
    sentences: int = 0
    rows: list[Row] = field(default_factory=list)

    def problem(self, error: SrlError) -> None:
        self.problems.append(error)

    def add(self, sentences: int, rows: int) -> None:
        self.sentences += sentences


def _make(maker: RowMaker, engine: Engine, documents: Iterable[Document]) -> Iterator[_Made]:
    unread: list[SrlError] = []
    for section, readings in read_sections(engine, documents, unread.append):
        made = _Made(unread.copy())
        unread.clear()
        made.rows += section_rows(engine, maker, section, readings, made)
        yield made
    yield _Made(unread)


def extract_rows(
    engine: Engine,
    maker: RowMaker,
    documents: Iterable[Document],
    progress: Progress,
    workers: int | None = None,
) -> Iterator[Row]:
    """``workers`` is as for `spread`."""
    if may_spread(engine, workers):
        documents = numbered_sections(documents, lambda: engine.splitter)
    made_apart = spread(
        engine, partial(_make, maker), documents, lambda one: len(one.text), workers
    )
    for made in made_apart:
        for error in made.problems:
            progress.problem(error)
        progress.add(made.sentences, len(made.rows))
        yield from made.rows
