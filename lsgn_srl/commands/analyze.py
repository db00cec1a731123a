"""Analyse errors as both papers do, for one system or several side by side.

With --model, that model's predictions are one more system, and its beams or its tag scores are
analysed too.

Example: lsgn-srl analyze ewt/dev.gold_conll first.jsonl second.props --html report.html
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import PurePath

from lsgn_srl.api.loading import load
from lsgn_srl.commands.options import (
    add_from,
    add_model,
    add_role_mapping,
    read_corpus,
    warn,
    whole,
)
from lsgn_srl.formats.corpus import require_words, source_files
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures.renaming import roles_in, spelling_clash, with_roles_renamed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("gold", metavar="GOLD")
    add("predicted", metavar="PRED", nargs="*")
    add("--json", action="store_true", help="print JSON, with rates from 0 to 1")
    add("--html", metavar="FILE", help="write a page with plots")
    add("--seed", type=whole, default=0, help="for the intervals and the tests (default: 0)")
    add("--runs", metavar="FOLDER", nargs="+", default=[], help="plot these runs' learning curves")
    add("--beams", metavar="SENTENCE", help="show this sentence's beams in the --model")
    add_model(parser, "a model to run on the gold sentences")
    add_from(parser)
    add_role_mapping(parser)


def _names(paths: Sequence[str]) -> list[str]:
    """The shortest ends of the paths that tell them apart."""
    parts = [PurePath(path).parts or (path,) for path in paths]
    for depth in range(1, max(map(len, parts), default=0) + 1):
        names = [str(PurePath(*path[-depth:])) for path in parts]
        if len(set(names)) == len(names):
            return names
    return [f"{path} ({number})" for number, path in enumerate(paths, 1)]


def run(options: argparse.Namespace) -> None:
    from lsgn_srl.analysis.curves import learning_curve
    from lsgn_srl.analysis.drawing import pages, terminal
    from lsgn_srl.analysis.report import analyze

    if not (options.predicted or options.model or options.runs):
        raise SrlError("nothing to analyze: give predictions, --model or --runs")
    if options.beams is not None and not options.model:
        raise SrlError("--beams needs --model")
    curves = dict(zip(_names(options.runs), map(learning_curve, options.runs), strict=True))
    paths, rules = [options.gold, *options.predicted], dict(options.map_roles)
    gold, *systems = (list(with_roles_renamed(read_corpus(path, options), rules)) for path in paths)
    inside = None
    skipped: dict[str, str] = {}
    if options.model:
        from lsgn_srl.plugin.inspection.report import inspect, predict

        gold = list(require_words(gold))
        engine = load(
            options.model, options.device, encoder=options.encoder, backend="torch"
        ).engine
        inside, skipped = inspect(engine, gold, options.beams)
        systems.append(list(with_roles_renamed(predict(engine, gold), rules)))
        paths.append(options.model)
    for path, system in zip(paths[1:], systems, strict=True):
        if clash := spelling_clash({"the gold data": roles_in(gold), repr(path): roles_in(system)}):
            warn(clash)
    report = analyze(gold, dict(zip(_names(paths[1:]), systems, strict=True)), seed=options.seed)
    report["skipped"] |= skipped
    report |= {key: part for key, part in (("model", inside), ("learning_curves", curves)) if part}
    if options.html:
        inputs = [file for path in paths for file in source_files(path)]
        with outputs.writing(options.html, inputs=inputs) as stream:
            stream.writelines(pages.report_page(report, f"Errors on {PurePath(options.gold).name}"))
    if options.json:
        print(json.dumps(report, indent=2, default=lambda value: value.to_json()))
    elif not options.html:
        terminal.print_report(report)
