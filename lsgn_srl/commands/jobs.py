"""What `extract` and `teach` share: a progress bar, and a job in parts that can be resumed."""

import argparse
import json
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import Any

from lsgn_srl.api.opening import open_engine
from lsgn_srl.bundled import unpacked_model
from lsgn_srl.commands.options import settings_of, warn
from lsgn_srl.extraction.jobs.manifest import PartsManifest, model_fingerprint
from lsgn_srl.extraction.jobs.parts import PartedJob
from lsgn_srl.extraction.jobs.tally import Tally
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.export_format import reader_config
from lsgn_srl.labelling.sections import CHARACTERS
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.labelling.workers import spread
from lsgn_srl.language.detection import DETECTED
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures.document import Document


@contextmanager
def tallying() -> Iterator[Tally]:
    from tqdm import tqdm

    with tqdm(unit=" sentences", disable=not sys.stderr.isatty(), delay=1, leave=False) as bar:

        def report(error: SrlError) -> None:
            bar.clear()
            warn(error)

        yield Tally(report, report, bar.update)


def model_config(options: argparse.Namespace) -> dict[str, Any]:
    """Read from the config, since on Ray only the workers load the model."""
    with unpacked_model(options.model) as folder:
        try:
            return json.loads((folder / "config.json").read_bytes())
        except (OSError, ValueError):
            raise SrlError(f"{options.model}: cannot load this as an lsgn_srl model") from None


def model_language(options: argparse.Namespace) -> str:
    return reader_config(model_config(options)).get("language", "en")


def _splitter(options: argparse.Namespace) -> Splitter:
    of_model = model_language(options)
    return Splitter(options.language or of_model, is_detected=of_model == DETECTED)


def _do(
    job: PartedJob, numbers: list[int], model: Settings, options: argparse.Namespace
) -> Generator[int, None, None]:
    if options.ray:
        from lsgn_srl.integrations.ray import do_parts

        yield from do_parts(job, numbers, model, workers=options.workers, address=options.ray)
    else:
        engine = open_engine(model)
        yield from spread(engine, job.do_each, numbers, lambda _: CHARACTERS, options.workers)


def run_in_parts(
    job: PartedJob, documents: Iterable[Document], options: argparse.Namespace, tally: Tally
) -> int:
    """Do the missing parts here, in workers or on Ray. Returns the number of all parts."""
    model, fingerprint = settings_of(options).anchored(), model_fingerprint(options.model)
    earlier = job.manifest()
    if earlier and earlier.format == 1:
        job.check_finished()
        warn(f"{job.folder}: its parts were done already, by an earlier release; they stay")
        return 0
    if earlier and earlier.model == fingerprint:
        begun = job.task.as_begun(earlier.plain_settings)
        if begun.settings != job.task.settings:
            warn(f"{job.folder}: an earlier release began it, so it keeps that release's columns")
        job = replace(job, task=begun)
    settings = {name: getattr(options, name) for name in ("precision", "backend", "language")}
    wanted = PartsManifest(fingerprint, job.task.settings | settings)
    count = job.stage(documents, wanted, cache(partial(_splitter, options)), tally)
    missing = [number for number in range(count) if not job.output(number).exists()]
    if len(missing) < count:
        warn(f"{count - len(missing)} of {count} parts were done already")
    for number in sorted({*range(count)} - {*missing}):
        job.count(number, tally)
    if missing:
        with closing(_do(job, missing, model, options)) as done:
            for number in done:
                job.count(number, tally)
    job.tidy()
    return count
