"""A file of requests, plain text or a corpus, as jobs."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from itertools import chain, dropwhile, islice, takewhile
from pathlib import Path
from typing import NamedTuple

from lsgn_srl.commands.input_kinds import advice_on_text, kind_of
from lsgn_srl.extraction.documents import reading, text
from lsgn_srl.extraction.documents.options import ReadOptions
from lsgn_srl.extraction.documents.settling import settled
from lsgn_srl.formats.corpus import (
    READABLE,
    corpus_files,
    guessing,
    parse,
    read_sentences,
    require_words,
)
from lsgn_srl.formats.detection import SAMPLE_LINES
from lsgn_srl.io import files
from lsgn_srl.io.errors import Notice, SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.requests import Job, LineRequest, checked
from lsgn_srl.labelling.sections import split
from lsgn_srl.labelling.waiting import with_pauses
from lsgn_srl.language.detection import DETECTED, ENGLISH, Neighbours, foreign_language, mismatch
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.document import Document
from lsgn_srl.structures.example import Example

_MARKED_UP = (".pdf", ".docx", ".html", ".htm", ".eml", ".mbox")
TEXT_KINDS = ("requests", "text", "sentences", "document")


def is_pipe(path: str) -> bool:
    """Whether reading this can mean waiting for another program."""
    status = os.fstat(0) if path == files.STANDARD_STREAM else os.stat(path)
    return not (stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode))


def _is_blank(line: Line | None) -> bool:
    return line is None or not (line.fault or line.text.strip())


def _sampled(lines: Iterable[Line | None]) -> tuple[list[Line], Iterator[Line | None]]:
    """The first lines that are waiting, and all of the lines again."""
    rest = dropwhile(_is_blank, lines)
    sample = [line for line in takewhile(bool, islice(rest, SAMPLE_LINES)) if line]
    if len(sample) < SAMPLE_LINES:  # A pause ended it, and was taken from `rest`.
        return sample, chain(sample, [None], rest)
    return sample, chain(sample, rest)


def _sentence_job(engine: Engine, sentence: Sentence, line: int, language: str) -> Job:
    job = Job([Example(sentence, language=language)], line=line)
    return checked(job, engine.backend.needs_predicates)


class UnsplitLine(NamedTuple):
    """A line of requests or of text. Whichever process labels it also finds its words."""

    line: Line
    kind: str
    language: str | None
    #: The file, where the input is a folder.
    source: str | None = None

    def jobs(self, engine: Engine) -> Iterator[Job]:
        if self.kind == "requests" or self.line.fault:
            yield engine.job(LineRequest(self.line))
            return
        splitter, text = engine.splitter.for_language(self.language), self.line.text
        is_one = self.kind == "sentences"
        for sentence in [splitter.sentence(text)] if is_one else splitter.each_sentence(text):
            yield _sentence_job(engine, sentence, self.line.number, splitter.language)


Input = Job | UnsplitLine


def characters(item: Input) -> int:
    if isinstance(item, UnsplitLine):
        return len(item.line.text)
    return sum(1 + len(word) for example in item.examples for word in example.sentence.words)


def jobs_of(engine: Engine, items: Iterable[Input | None]) -> Iterator[Job | None]:
    """The answers of a folder's file have its path as their id, unless their requests gave one."""
    for item in items:
        if item is None:
            yield None
            continue
        try:
            for job in item.jobs(engine) if isinstance(item, UnsplitLine) else [item]:
                id = item.source if job.id is None else job.id
                yield job._replace(id=id, source=item.source) if item.source else job
        except SrlError as error:
            if item.source is None:
                raise
            yield Job(id=item.source, error=str(error))


@dataclass(frozen=True)
class JobReader:
    """``kind`` is one of `TEXT_KINDS`, a corpus format, or ``None`` to tell from the input."""

    engine: Engine
    kind: str | None
    gold_predicates: bool
    encoding: str
    advise: Callable[[str], None]

    def read(self, path: str) -> Iterator[Input | None]:
        """A ``None`` says that no more input is waiting."""
        if not os.path.isdir(path):
            yield from self._file_jobs(path)
        elif self.kind in TEXT_KINDS or (self.kind is None and self._holds_text(path)):
            yield from self._folder_jobs(path)
        else:
            yield from self._corpus_jobs(read_sentences(path, self.kind, self.encoding))

    def _holds_text(self, folder: str) -> bool:
        for file in map(str, corpus_files(folder)[:1]):
            if files.suffix_of(file) in _MARKED_UP:
                return True
            sample, _ = _sampled(files.scan_lines(file, self.encoding))
            is_named_text = files.suffix_of(file) in (".txt", ".md", ".text", "")
            return is_named_text and (not sample or kind_of(file, sample) == "text")
        return False

    def _folder_jobs(self, folder: str) -> Iterator[Input]:
        for file in map(Path.as_posix, corpus_files(folder)):
            try:
                yield from (one._replace(source=file) for one in self._file_jobs(file) if one)
            except SrlError as error:
                yield Job(id=file, error=str(error))

    def _file_jobs(self, path: str) -> Iterator[Input | None]:
        if self.kind in READABLE:
            yield from self._corpus_jobs(read_sentences(path, self.kind, self.encoding))
            return
        if files.suffix_of(path) in (".xlsx", ".parquet"):
            raise SrlError(f"{path}: this is a table; lsgn-srl extract reads its column of text")
        if self.kind == "document" or (not self.kind and files.suffix_of(path) in _MARKED_UP):
            self._need_no_corpus("a document")
            yield from self._documents_jobs(path)
            return
        scanned = files.scan_lines(path, self.encoding)
        sample, lines = _sampled(with_pauses(scanned) if is_pipe(path) else scanned)
        kind = self.kind or (kind_of(path, sample) if sample else "text")
        if kind in READABLE:
            # A file is opened again, in case it has layer files beside it. A pipe cannot be.
            is_file = os.path.isfile(path)
            sentences = parse(files.checked(filter(None, lines)), kind)
            with nullcontext() if is_file else guessing(kind):
                again = read_sentences(path, None, self.encoding)
                yield from self._corpus_jobs(again if is_file else sentences)
            return
        self._need_no_corpus(kind)
        if kind == "text" and not self.kind and (advice := advice_on_text(path, sample)):
            self.advise(advice)
        if kind != "requests":
            self._check_language(path, sample)
        neighbours = Neighbours()
        for line in lines:
            if line is None:
                yield None
            elif not _is_blank(line):
                is_text = kind != "requests" and not line.fault
                is_detected = is_text and self.engine.splitter.language == DETECTED
                language = neighbours.language_of(line.text) if is_detected else None
                yield UnsplitLine(line, kind, language)

    def _check_language(self, path: str, sample: list[Line]) -> None:
        reads_english = (
            self.engine.backend.language == ENGLISH and not self.engine.settings.language
        )
        if reads_english and (foreign := foreign_language(" ".join(line.text for line in sample))):
            self.advise(f"{files.shown_name(path)}: {mismatch(foreign)}")

    def _need_no_corpus(self, kind: str) -> None:
        if self.gold_predicates:
            raise SrlError(f"--gold-predicates needs a corpus, but the input is {kind}")

    def _documents_jobs(self, path: str) -> Iterator[Job]:
        """A file that `extract` would take for a table, or not take at all, is plain text here."""
        kind, options = reading.kind_of(path), ReadOptions(encoding=self.encoding)
        read = reading.read_file if kind and not kind.is_table else text.read
        languages = self.engine.settings.language, self.engine.backend.language
        for number, item in enumerate(settled(read(path, options), *languages)):
            if isinstance(item, Document):
                id = None if item.place == files.shown_name(path) else item.id  # An attachment's.
                yield from (job._replace(id=id) for job in self._document_jobs(item))
            elif isinstance(item, Notice):
                self.advise(str(item))
            elif number:
                yield Job(error=str(item))
            else:
                raise item

    def _document_jobs(self, document: Document) -> Iterator[Job]:
        line, counted, faults = 1, 0, list[SrlError]()
        for section in split(self.engine, document, faults.append):
            for located in section.sentences.values():
                sentence = located.in_source(document, section.document.shift)
                start = (sentence.offsets or ())[0].start
                line, counted = line + document.text.count("\n", counted, start), start
                yield _sentence_job(self.engine, sentence, line, section.rules)
        yield from (Job(error=str(fault)) for fault in faults)

    def _corpus_jobs(self, sentences: Iterable[Sentence]) -> Iterator[Job]:
        give_predicates = self.gold_predicates or self.engine.backend.needs_predicates
        for sentence in require_words(sentences):
            # This layer describes the gold predicates.
            layers = {
                name: cells for name, cells in sentence.layers.items() if name != "frame_files"
            }
            given = sentence.predicates if give_predicates else None
            yield Job([Example(replace(sentence, frames=(), layers=layers), predicates=given)])
