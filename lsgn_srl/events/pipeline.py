"""From documents to rows: sentences, then frames, then the steps that need a whole section."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from lsgn_srl.events.event import Row
from lsgn_srl.events.mentions import Parsed
from lsgn_srl.events.parts import sections
from lsgn_srl.events.pronouns import PronounResolver
from lsgn_srl.events.rows import RowMaker, Surroundings
from lsgn_srl.events.short_forms import ShortForms
from lsgn_srl.events.tally import Tally
from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.prose import Located, sentences_of
from lsgn_srl.structures import Span
from lsgn_srl.structures.document import Document
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading

_resolver = lru_cache(maxsize=4)(PronounResolver)


class Section(NamedTuple):
    """A document, or a section of a long one, with those of its sentences that can be labelled."""

    document: Document
    #: The language whose rules split it.
    rules: str
    #: By their index in the whole document.
    sentences: dict[int, Located]

    @property
    def examples(self) -> list[Example]:
        return [Example(located.sentence) for located in self.sentences.values()]


def split(engine: Engine, document: Document, tally: Tally) -> Iterator[Section]:
    """A sentence over the limit costs only itself."""
    if engine.backend.needs_predicates:
        raise SrlError("this model needs its predicates given, so it cannot read documents")
    try:
        splitter = engine.splitter.for_language(document.language)
    except SrlError as error:
        tally.problem(SrlError(f"{document.place}: {error}"))
        return
    index, most = document.first_sentence, limits.TOKENS.value
    for section in sections(document):
        sentences = {}
        for located in sentences_of(section, splitter):
            if len(located.sentence) > most:
                tally.problem(_blamed(document, index, limits.TOKENS.refusal()))
            else:
                sentences[index] = located
            index += 1
        yield Section(section, splitter.language, sentences)


def _blamed(document: Document, index: int, fault: object) -> SrlError:
    return SrlError(f"{document.place}: sentence {index}: {fault}")


def read_sections(
    engine: Engine,
    documents: Iterable[Document],
    tally: Tally,
    least_role_score: float | None = None,
) -> Iterator[tuple[Section, list[Reading]]]:
    """Many short documents share their batches."""
    found = (section for document in documents for section in split(engine, document, tally))
    for window in engine.windows(found, lambda section: section.examples):
        examples = [
            Example(located.sentence, least_role_score=least_role_score)
            for section in window
            for located in section.sentences.values()
        ]
        readings = iter(engine.read(examples, go_on=True))
        for section in window:
            yield section, list(islice(readings, len(section.sentences)))


def _source(document: Document, located: Located, words: Span) -> Row:
    start, end = (document.shift + offset for offset in located.source_of(words))
    return {"source_start": start, "source_end": end, "page": document.page_at(start)}


def section_rows(
    engine: Engine, maker: RowMaker, section: Section, readings: Sequence[Reading], tally: Tally
) -> Iterator[Row]:
    document, labelled, parsed = section.document, {}, {}
    for (index, located), reading in zip(section.sentences.items(), readings, strict=True):
        if reading.fault is not None:
            tally.problem(_blamed(document, index, reading.fault))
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
    for section, readings in read_sections(engine, documents, tally):
        yield from section_rows(engine, maker, section, readings, tally)
