"""From documents to readings. A long document is read a section at a time."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from lsgn_srl.io import limits
from lsgn_srl.io.errors import OnProblem, SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.prose import Located, sentences_of
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures import Span
from lsgn_srl.structures.document import Block, Document
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading

#: Some 1,000 sentences: a few seconds of work to lose, and enough to fill good batches.
CHARACTERS = 100_000


def _section(document: Document, blocks: list[Block]) -> Document:
    shift = blocks[0].start
    moved = (
        Block(
            kind, start - shift, end - shift, tuple(Span(a - shift, b - shift) for a, b in markup)
        )
        for kind, start, end, markup in blocks
    )
    text = document.text[shift : blocks[-1].end]
    return replace(document, text=text, blocks=tuple(moved), shift=document.shift + shift)


def sections(document: Document) -> Iterator[Document]:
    """A long document is cut between blocks. It is cut so in any job, and so its rows are alike."""
    held: list[Block] = []
    for block in document.blocks:
        if held and held[-1].end - held[0].start > CHARACTERS:
            yield _section(document, held)
            held = []
        held.append(block)
    yield document if len(held) == len(document.blocks) else _section(document, held)


def numbered_sections(
    documents: Iterable[Document], splitter: Callable[[], Splitter]
) -> Iterator[Document]:
    """Sections that can be labelled apart, since each knows the index of its first sentence."""
    for document in documents:
        before = None
        for section in sections(document):
            if before is not None:
                count = sum(
                    1 for _ in sentences_of(before, splitter().for_language(before.language))
                )
                section = replace(section, first_sentence=before.first_sentence + count)
            yield (before := section)


class Section(NamedTuple):
    """A document, or a section of a long one, with those of its sentences that can be labelled."""

    document: Document
    #: The language whose rules split it.
    rules: str
    #: By their index in the whole document.
    sentences: dict[int, Located]

    @property
    def examples(self) -> list[Example]:
        return [Example(one.sentence, wants_vectors=True) for one in self.sentences.values()]


def split(engine: Engine, document: Document, report: OnProblem) -> Iterator[Section]:
    """A sentence over the limit costs only itself."""
    if engine.backend.needs_predicates:
        raise SrlError("this model needs its predicates given, so it cannot read documents")
    try:
        splitter = engine.splitter.for_language(document.language)
    except SrlError as error:
        report(SrlError(f"{document.place}: {error}"))
        return
    index, most = document.first_sentence, limits.TOKENS.value
    for section in sections(document):
        sentences = {}
        for located in sentences_of(section, splitter):
            if len(located.sentence) > most:
                report(blamed(document, index, limits.TOKENS.refusal()))
            else:
                sentences[index] = located
            index += 1
        yield Section(section, splitter.language, sentences)


def blamed(document: Document, index: int, fault: object) -> SrlError:
    return SrlError(f"{document.place}: sentence {index}: {fault}")


def read_sections(
    engine: Engine,
    documents: Iterable[Document],
    report: OnProblem,
    least_role_score: float | None = None,
) -> Iterator[tuple[Section, list[Reading]]]:
    """Many short documents share their batches."""
    found = (section for document in documents for section in split(engine, document, report))

    def examples_of(section: Section) -> list[Example]:
        return [
            Example(located.sentence, least_role_score=least_role_score, wants_vectors=True)
            for located in section.sentences.values()
        ]

    return engine.read_each(found, examples_of, go_on=True)
