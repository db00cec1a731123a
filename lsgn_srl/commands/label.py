"""Label requests, plain text or a corpus.

JSON lines are requests, and each gets one answer. Plain text is split into sentences line by line,
and each sentence gets one; with --from document, a line break inside a paragraph is a space. The
exit status is 1 if any line could not be answered.

Example: echo "Lena sold the boat." | lsgn-srl label
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import cache, partial
from typing import Any, NamedTuple

from lsgn_srl import formats
from lsgn_srl.api.opening import open_engine
from lsgn_srl.commands.inputs import TEXT_KINDS, Input, JobReader, characters, is_pipe, jobs_of
from lsgn_srl.commands.options import (
    add_encoding,
    add_labelling,
    add_only,
    add_workers,
    settings_of,
    warn,
)
from lsgn_srl.decoding.tags import METHODS
from lsgn_srl.formats.corpus import READABLE, source_files
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io import files, outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.requests import Job
from lsgn_srl.labelling.settings import CONVENTIONS, PROPBANK
from lsgn_srl.labelling.workers import spread
from lsgn_srl.structures import Sentence


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", nargs="?", default="-", help="a file or a folder (default: -)")
    add("-o", "--output", metavar="FILE", default="-", help="default: standard output")
    add(
        "--from",
        dest="kind",
        choices=(*TEXT_KINDS, *READABLE),
        help="what the input is; `sentences` is one a line (default: told from its first lines)",
    )
    add_encoding(parser)
    add("--to", choices=formats.FORMATS, default="json", help="default: json")
    add("--gold-predicates", action="store_true", help="take the predicates from the input corpus")
    add("--hide-empty", action="store_true", help="leave out frames that have no argument")
    add_only(parser)
    add(
        "--conventions",
        choices=CONVENTIONS,
        default=PROPBANK,
        help="ontonotes gives frames as allennlp-models does (default: propbank)",
    )
    add_workers(parser, with_ray=False)
    add_labelling(parser)
    add("--decoding", choices=METHODS, help="a tagger's decoding (default: the model's)")
    add(
        "--constraint",
        metavar="NAME[=PENALTY]",
        action="append",
        default=[],
        help="unique_core_roles, continuation, reference, syntax or bio; hard without a penalty",
    )


def _decoding(options: argparse.Namespace) -> dict[str, Any]:
    settings = (text.partition("=") for text in options.constraint)
    constraints = {name: penalty or "hard" for name, _, penalty in settings}
    if constraints:
        return {"method": options.decoding or "astar", "constraints": constraints}
    return {"method": options.decoding} if options.decoding else {}


class _Answer(NamedTuple):
    """What comes back of one job: its line of JSON, or for another format its sentences."""

    failed: Job | None
    sentence_count: int
    line: str = ""
    sentences: tuple[Sentence, ...] = ()


def _answers(as_json: bool, engine: Engine, items: Iterable[Input | None]) -> Iterator[_Answer]:
    for job, sentences in engine.run(jobs_of(engine, items)):
        failed = None if job.error is None else job
        if as_json:
            yield _Answer(failed, len(sentences), line=dump_line(job.answer(sentences)))
        else:
            yield _Answer(failed, len(sentences), sentences=tuple(sentences))


class _Results:
    """Passes answers on, and reports and counts the failed ones."""

    def __init__(self, options: argparse.Namespace, answered: Iterable[_Answer]) -> None:
        self._options, self._answered = options, answered
        self._garbled_files: set[str] = set()
        self.failures = 0

    def _report(self, job: Job) -> None:
        self.failures += 1
        source = job.source or files.shown_name(self._options.input)
        if job.error == files.encoding_fault(self._options.encoding):
            if source in self._garbled_files:
                return
            self._garbled_files.add(source)
        warn(f"{source}:{job.line}: {job.error}" if job.line else job.error)

    def __iter__(self) -> Iterator[_Answer]:
        from tqdm import tqdm

        quiet = not sys.stderr.isatty() or sys.stdout.isatty() and sys.stdin.isatty()
        answers = 0
        with tqdm(unit=" sentences", disable=quiet, delay=1, leave=False) as progress:
            for answer in self._answered:
                answers += 1
                if answer.failed is not None:
                    progress.clear()
                    self._report(answer.failed)
                progress.update(answer.sentence_count)
                yield answer
        output = self._options.output
        if 0 < answers == self.failures and output != "-" and outputs.would_replace(output):
            raise SrlError(f"nothing could be answered, so {output} is left as it was")


def run(options: argparse.Namespace) -> int:
    is_live = is_pipe(options.input)  # And a mistyped name need not wait for the model.
    engine = open_engine(settings_of(options, decoding=_decoding(options)))
    advise = cache(warn)  # A folder's files would each give the same advice.
    reader = JobReader(engine, options.kind, options.gold_predicates, options.encoding, advise)
    work, items = partial(_answers, options.to == "json"), reader.read(options.input)
    inputs = [*source_files(options.input), *filter(None, [options.model])]
    with closing(spread(engine, work, items, characters, options.workers)) as answers:
        results = _Results(options, answers)
        if options.to == "json":
            with outputs.writing(options.output, inputs=inputs) as stream:
                for answer in results:
                    stream.write(answer.line)
                    if is_live:
                        stream.flush()
        else:
            labelled = (sentence for answer in results for sentence in answer.sentences)
            formats.write(labelled, options.output, options.to, inputs=inputs)
    return int(results.failures > 0)
