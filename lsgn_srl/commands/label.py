"""Label requests, plain text or a corpus.

JSON lines are requests, and each gets one answer. Plain text is split into sentences line by line,
and each sentence gets one; with --from document, a line break inside a paragraph is a space. The
exit status is 1 if any line could not be answered.

Example: echo "Lena sold the boat." | lsgn-srl label
"""

import argparse
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from lsgn_srl import formats
from lsgn_srl.api.opening import open_engine
from lsgn_srl.commands.inputs import TEXT_KINDS, JobReader, is_pipe
from lsgn_srl.commands.options import add_encoding, add_labelling, add_only, settings_of, warn
from lsgn_srl.decoding.tags import METHODS
from lsgn_srl.formats.corpus import READABLE, source_files
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io import files, outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Answered
from lsgn_srl.labelling.requests import Job
from lsgn_srl.labelling.settings import CONVENTIONS, PROPBANK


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


class _Results:
    """Passes answered jobs on, and reports and counts the failed ones."""

    def __init__(self, options: argparse.Namespace, answered: Iterable[Answered]) -> None:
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

    def __iter__(self) -> Iterator[Answered]:
        from tqdm import tqdm

        quiet = not sys.stderr.isatty() or sys.stdout.isatty() and sys.stdin.isatty()
        answers = 0
        with tqdm(unit=" sentences", disable=quiet, delay=1, leave=False) as progress:
            for job, sentences in self._answered:
                answers += 1
                if job.error is not None:
                    progress.clear()
                    self._report(job)
                progress.update(len(sentences))
                yield job, sentences
        output = self._options.output
        if 0 < answers == self.failures and output != "-" and outputs.would_replace(output):
            raise SrlError(f"nothing could be answered, so {output} is left as it was")


def run(options: argparse.Namespace) -> int:
    is_live = is_pipe(options.input)  # And a mistyped name need not wait for the model.
    engine = open_engine(settings_of(options, decoding=_decoding(options)))
    advise = cache(warn)  # A folder's files would each give the same advice.
    reader = JobReader(engine, options.kind, options.gold_predicates, options.encoding, advise)
    results = _Results(options, engine.run(reader.read(options.input)))
    inputs = [*source_files(options.input), *filter(None, [options.model])]
    if options.to == "json":
        with outputs.writing(options.output, inputs=inputs) as stream:
            for job, sentences in results:
                stream.write(dump_line(job.answer(sentences)))
                if is_live:
                    stream.flush()
    else:
        labelled = (sentence for _, sentences in results for sentence in sentences)
        formats.write(labelled, options.output, options.to, inputs=inputs)
    return int(results.failures > 0)
