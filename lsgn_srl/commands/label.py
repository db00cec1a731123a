"""Label requests, plain text or a corpus.

JSON lines are requests, and each gets one answer. Plain text is split into sentences line by line,
and each sentence gets one. The exit status is 1 if any line could not be answered.

Example: echo "Lena sold the boat." | lsgn-srl label
"""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from lsgn_srl import files, formats
from lsgn_srl.commands.options import add_model, positive
from lsgn_srl.decoding.tags import METHODS
from lsgn_srl.formats.corpus import source_files
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.structures import Sentence

if TYPE_CHECKING:
    from lsgn_srl.predictors.requests import Job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", nargs="?", default="-", help="default: standard input")
    add_model(parser, "default: the bundled English model")
    add("-o", "--output", metavar="FILE", default="-", help="default: standard output")
    add(
        "--from",
        dest="kind",
        choices=("requests", "text", "sentences", *formats.FORMATS),
        help="what the input is; `sentences` is one a line (default: told from its first line)",
    )
    add("--to", choices=formats.FORMATS, default="json", help="default: json")
    add("--gold-predicates", action="store_true", help="take the predicates from the input corpus")
    add("--hide-empty", action="store_true", help="leave out frames that have no argument")
    add("--language", help="the spaCy language that splits text (default: the model's)")
    add("--threads", type=positive, help="CPU threads (default: torch's)")
    add("--precision", choices=("float32", "half", "int8"), default="float32")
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

    def __init__(self, source: str, answered: Iterable[tuple["Job", list[Sentence]]]) -> None:
        self._source, self._answered = source, answered
        self.failures = 0

    def __iter__(self) -> Iterator[tuple["Job", list[Sentence]]]:
        from tqdm import tqdm

        quiet = not sys.stderr.isatty() or sys.stdout.isatty() and sys.stdin.isatty()
        with tqdm(unit=" sentences", disable=quiet, delay=1, leave=False) as progress:
            for job, sentences in self._answered:
                if job.error is not None:
                    self.failures += 1
                    tqdm.write(f"lsgn-srl: {self._source}:{job.line}: {job.error}", file=sys.stderr)
                progress.update(len(sentences))
                yield job, sentences


def run(options: argparse.Namespace) -> int:
    piped = options.input == files.STANDARD_STREAM
    if not piped:
        os.stat(options.input)  # A mistyped name should not have to wait for the model.

    import torch

    from lsgn_srl.predictors.inputs import read_jobs
    from lsgn_srl.predictors.loading import load_engine

    if options.threads:
        torch.set_num_threads(options.threads)
    engine = load_engine(
        options.model,
        device=options.device,
        precision=options.precision,
        encoder=options.encoder,
        language=options.language,
        hide_empty=options.hide_empty,
        decoding=_decoding(options),
    )
    jobs = read_jobs(engine, options.input, options.kind, gold_predicates=options.gold_predicates)
    answered = engine.run(jobs, at_once=piped and sys.stdin.isatty())
    results = _Results("<stdin>" if piped else options.input, answered)
    inputs = [*source_files(options.input), *filter(None, [options.model])]
    if options.to == "json":
        with files.writing(options.output, inputs=inputs) as stream:
            for job, sentences in results:
                stream.write(dump_line(job.answer(sentences)))
    else:
        labelled = (sentence for _, sentences in results for sentence in sentences)
        formats.write(labelled, options.output, options.to, inputs=inputs)
    return int(results.failures > 0)
