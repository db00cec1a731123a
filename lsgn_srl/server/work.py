"""What each route does, in steps that are short enough to take turns."""

import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from lsgn_srl.extraction.documents.options import Read
from lsgn_srl.extraction.documents.settling import settled
from lsgn_srl.extraction.events.event import Row
from lsgn_srl.extraction.events.pipeline import section_rows
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.extraction.events.writers import write_csv
from lsgn_srl.extraction.jobs.tally import Tally
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.requests import Job, checked
from lsgn_srl.labelling.sections import Section, split
from lsgn_srl.server.scheduler import ITEMS_A_STEP, Work, in_steps, read_in_steps
from lsgn_srl.structures.reading import Reading


def _json_list(texts: Iterable[str]) -> str:
    return f"[{', '.join(text.rstrip() for text in texts)}]"


def _job(engine: Engine, request: Any) -> Work[Job]:
    """A long text is split in steps."""
    if not (isinstance(request, dict) and isinstance(text := request.get("text"), str)):
        return engine.job(request)
    if (job := engine.job(request | {"text": ""})).error is not None:
        return job
    try:
        examples = yield from in_steps(engine.splitter.examples(text))
    except SrlError as error:
        return job._replace(error=str(error))
    return checked(job._replace(examples=examples), engine.backend.needs_predicates)


def _answer(engine: Engine, job: Job, readings: list[Reading]) -> Work[str]:
    if faults := [reading.fault for reading in readings if reading.fault]:
        job = job._replace(error=faults[0])
    sentences = map(engine.shown, job.examples, readings)
    if job.error is not None or not job.is_text:
        return dump_line(job.answer(list(sentences)))
    answers = yield from in_steps(dump_line(to_answer(sentence)) for sentence in sentences)
    return dump_line(job.answer([])).removesuffix("[]}\n") + _json_list(answers) + "}\n"


def label(engine: Engine, value: Any) -> Work[tuple[str, bool]]:
    """The reply's JSON, and whether it is one request's error."""
    requests, answers = iter(value if isinstance(value, list) else [value]), []
    while group := list(islice(requests, ITEMS_A_STEP)):
        jobs = []
        for request in group:
            jobs.append((yield from _job(engine, request)))
        readings = iter((yield from read_in_steps(engine, (e for j in jobs for e in j.examples))))
        for job in jobs:
            answers.append(
                (yield from _answer(engine, job, list(islice(readings, len(job.examples)))))
            )
        if len(group) == ITEMS_A_STEP:
            yield []
    if isinstance(value, list):
        return _json_list(answers) + "\n", False
    return answers[0], jobs[0].error is not None


def _sections(engine: Engine, read: Iterable[Read], tally: Tally) -> Iterator[Section]:
    documents = tally.documents_among(
        settled(read, engine.settings.language, engine.backend.language)
    )
    return chain.from_iterable(split(engine, document, tally.problem) for document in documents)


def extract(
    engine: Engine, maker: RowMaker, read: Iterable[Read], format: str
) -> Work[tuple[str, int]]:
    """The reply as JSON or CSV, and the number of its errors."""
    errors: list[SrlError] = []
    tally = Tally(errors.append, lambda notice: None)
    lines: list[str] = []
    for section in _sections(engine, read, tally):
        readings = yield from read_in_steps(engine, section.examples)
        rows = section_rows(engine, maker, section, readings, tally)
        lines += yield from in_steps(map(dump_line if format == "json" else _csv_line, rows))
        yield []
    if format == "csv":
        header = _csv_line({name: name for name in maker.columns})
        reply = header + "".join(lines)
    else:
        columns, messages = json.dumps(list(maker.columns)), json.dumps([*map(str, errors)])
        reply = f'{{"columns": {columns}, "rows": {_json_list(lines)}, "errors": {messages}}}\n'
    return reply, len(errors)


def _csv_line(row: Row) -> str:
    write_csv([row.values()], text := io.StringIO())
    return text.getvalue()
