"""A file of requests, plain text or a corpus, as jobs."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from lsgn_srl import files, formats
from lsgn_srl.errors import SrlError
from lsgn_srl.files import Line
from lsgn_srl.formats.corpus import parse, require_words
from lsgn_srl.formats.detection import JSON_START, detect
from lsgn_srl.predictors.engine import Engine
from lsgn_srl.predictors.requests import Job, LineRequest
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example


def _kind_of(path: str, first: Line) -> str:
    text = first.text.strip()
    try:
        format = detect(first)
    except SrlError:
        format = None
    named_json = Path(path.lower().removesuffix(".gz")).suffix in (".jsonl", ".json", ".ndjson")
    if format == "jsonlines":
        return format
    if named_json or text.startswith("{") or JSON_START.match(text):
        return "requests"
    # Two plain words would pass for a row of CoNLL-2005, were it not for its marks.
    if format and (format != "conll2005" or "*" in text or text.endswith("-")):
        return format
    return "text"


def _text_jobs(engine: Engine, line: Line, key: str) -> Iterator[Job]:
    """One job a sentence, so that each is answered on a line of its own."""
    job = Job(error=line.fault) if line.fault else engine.job({key: line.text})
    if job.error is not None:
        yield Job(error=job.error, line=line.number)
    yield from (Job([example]) for example in job.examples)


def _corpus_jobs(sentences: Iterable[Sentence], give_predicates: bool) -> Iterator[Job]:
    for sentence in require_words(sentences):
        # These layers describe the gold predicates.
        layers = {name: cells for name, cells in sentence.layers.items() if name != "frame_files"}
        given = sentence.predicates if give_predicates else None
        yield Job([Example(replace(sentence, frames=(), layers=layers), predicates=given)])


def read_jobs(
    engine: Engine, path: str, kind: str | None, *, gold_predicates: bool
) -> Iterator[Job]:
    """``kind`` is ``requests``, ``text``, ``sentences``, a corpus format, or ``None`` to tell."""
    give_predicates = gold_predicates or engine.model.needs_predicates
    if kind in formats.FORMATS or os.path.isdir(path):
        yield from _corpus_jobs(formats.read(path, kind), give_predicates)
        return
    lines = files.scan_lines(path)
    first = next((line for line in lines if line.fault or line.text.strip()), None)
    if first is None:
        return
    kind = kind or _kind_of(path, first)
    lines = chain([first], lines)
    if kind in formats.FORMATS:
        # A file is opened again, in case it has layer files beside it. A pipe cannot be.
        sentences = (
            formats.read(path) if os.path.isfile(path) else parse(files.checked(lines), kind)
        )
        yield from _corpus_jobs(sentences, give_predicates)
        return
    if gold_predicates:
        raise SrlError(f"--gold-predicates needs a corpus, but the input is {kind}")
    for line in lines:
        if line.fault or line.text.strip():
            if kind == "requests":
                yield engine.job(LineRequest(line))
            else:
                yield from _text_jobs(engine, line, "text" if kind == "text" else "sentence")
