"""Reproduce a table or a figure of He et al. 2017 or He et al. 2018.

It checks its inputs, trains the models that are not yet in the folder of work, and prints our
figures beside the paper's. NAME.html in that folder has the same tables, with their plots.

Example: python -m recipes.papers 2017-table-1 --corpus conll05st-release --glove-100 glove.txt
"""

import argparse
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from lsgn_srl.analysis.drawing.pages import tables_page
from lsgn_srl.analysis.drawing.tables import Table
from lsgn_srl.commands.options import positive
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.cores import usable_cores
from recipes.papers import findings, he_2017, he_2018
from recipes.papers.inputs import INPUTS, LAYOUTS, Splits, find_corpora, flag
from recipes.papers.lab import Lab
from recipes.papers.results import Result
from recipes.work import Work

RESULTS = he_2017.RESULTS | he_2018.RESULTS | findings.RESULTS


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m recipes.papers",
        description=__doc__,
        epilog="names:\n" + "\n".join(f"  {name:<15}{r.title}" for name, r in RESULTS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("name", metavar="NAME", choices=RESULTS, help="one of the names below")
    add("--corpus", metavar="DIR", type=Path, action="append", required=True, help="repeatable")
    for name, given in INPUTS.items():
        add(flag(name), metavar="PATH", type=Path, help=given.source)
    add("--work", metavar="DIR", type=Path, default=Path("papers"), help="default: papers")
    add("--device", help="cpu, cuda or cuda:N (default: a GPU if there is one)")
    add("--jobs", type=positive, default=1, help="trainings at once (default: 1)")
    add("--threads", type=positive, help="for each training (default: a share of the cores)")
    add("--overrides", type=json.loads, default={}, help="of each config, as for `allennlp train`")
    add("--check", action="store_true", help="only check the inputs")
    add("--rehearse", action="store_true", help="two batches a model, in a folder of its own")
    return parser


def _within_reach(
    result: Result, corpora: Mapping[str, Splits], has_parses: bool
) -> tuple[Result, list[str]]:
    """The result without the rows whose corpus or parses were not given, and a note on each."""
    rows, notes = [], {}
    for row in result.rows:
        if (corpus := row.run.corpus) not in corpora:
            notes[f"--corpus with {corpus}"] = LAYOUTS[corpus].source
        elif row.run.trees == "parses" and not has_parses:
            notes["--parses"] = INPUTS["parses"].source
        else:
            rows.append(row)
    lacking = [f"{name}, which is {source}." for name, source in notes.items()]
    if not rows:
        raise SrlError("\n".join(f"It needs {line}" for line in lacking))
    return result._replace(rows=rows), [f"Further rows need {line}" for line in lacking]


def _markdown(table: Table) -> Iterator[str]:
    yield from (f"## {table.title}", "", *([table.note, ""] if table.note else []))
    for cells in (table.columns, ["---"] * len(table.columns), *table.rows):
        yield "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"
    yield ""


def _best_device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def _reproduce(options: argparse.Namespace) -> None:
    corpora = find_corpora(options.corpus)
    inputs = {name: path.resolve() for name in INPUTS if (path := getattr(options, name))}
    result, notes = _within_reach(RESULTS[options.name], corpora, "parses" in inputs)
    # A rehearsal's models must never be taken for trained ones.
    folder = options.work / "rehearsal" if options.rehearse else options.work
    threads = options.threads or max(1, usable_cores() // options.jobs)
    work = Work(folder, threads, options.rehearse)
    lab = Lab(work, corpora, inputs, options.device or _best_device(), options.overrides)
    runs = [row.run for row in result.rows]
    if faults := lab.faults(runs, result.needs_gold_trees):
        raise SrlError("\n".join(faults))
    for note in notes:
        print(note, file=sys.stderr)
    if options.check:
        print("The inputs are in order.")
        return
    lab.train(runs, options.jobs)
    tables = list(result.tabulate(lab, result))
    with outputs.writing(work.work / f"{options.name}.html") as page:
        page.writelines(tables_page(tables, options.name))
    print("\n".join(line for table in tables for line in _markdown(table)))


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        _reproduce(_parser().parse_args(arguments))
    except SrlError as error:
        print(error, file=sys.stderr)
        return 1
    return 0
