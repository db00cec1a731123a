"""Running documents through an engine."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from lsgn_srl.documents.reading import Document
from lsgn_srl.events.rows import Row, RowMaker
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Answered, Engine
from lsgn_srl.labelling.requests import Job, checked
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example


@dataclass
class Tally:
    """What a job has done so far. ``report`` is given each problem, and ``advance`` each step."""

    report: Callable[[SrlError], None]
    advance: Callable[[int], object] = lambda sentences: None
    documents: int = 0
    sentences: int = 0
    rows: int = 0
    problems: int = 0

    def problem(self, error: SrlError) -> None:
        self.problems += 1
        self.report(error)

    def add(self, sentences: int, rows: int) -> None:
        self.sentences += sentences
        self.rows += rows
        self.advance(sentences)

    def good(self, read: Iterable[Document | SrlError]) -> Iterator[Document]:
        """Count the documents, and report the errors among them."""
        for item in read:
            if isinstance(item, SrlError):
                self.problem(item)
            else:
                self.documents += 1
                yield item


def raise_error(error: SrlError) -> None:
    raise error


def document_jobs(engine: Engine, documents: Iterable[Document]) -> Iterator[Job]:
    """One a sentence, so that one over the limit costs only itself. The id says whose it is."""
    if engine.backend.needs_predicates:
        raise SrlError("this model needs its predicates given, so it cannot read documents")
    for document in documents:
        sentences = (s for passage in document.passages for s in engine.splitter.sentences(passage))
        for index, sentence in enumerate(sentences, document.first_sentence):
            yield checked(Job([Example(sentence)], id=(document, index)), needs_predicates=False)


def answered_sentences(
    answered: Iterable[Answered], tally: Tally
) -> Iterator[tuple[str, int, Sentence]]:
    """Each sentence of `document_jobs`, with its document's id and its index there."""
    for job, sentences in answered:
        document, index = job.id
        if job.error is None:
            yield document.id, index, sentences[0]
        else:
            tally.problem(SrlError(f"{document.place}: sentence {index}: {job.error}"))


def extract_rows(
    engine: Engine, maker: RowMaker, documents: Iterable[Document], tally: Tally
) -> Iterator[Row]:
    for labelled in answered_sentences(engine.run(document_jobs(engine, documents)), tally):
        rows = list(maker(*labelled))
        tally.add(1, len(rows))
        yield from rows
