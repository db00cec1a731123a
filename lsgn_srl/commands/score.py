"""Score predictions with the official metric, end to end.

Example: lsgn-srl score ewt/dev.gold_conll predictions.jsonl
"""

import argparse
import json

from lsgn_srl.commands.options import add_from, add_role_mapping, read_corpus, warn
from lsgn_srl.io.safe_text import visible
from lsgn_srl.scoring import Counts, score
from lsgn_srl.structures.renaming import with_roles_renamed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD")
    parser.add_argument("predicted", metavar="PRED")
    parser.add_argument("--json", action="store_true", help="print JSON, with rates from 0 to 1")
    add_from(parser)
    add_role_mapping(parser)


def _row(name: str, counts: Counts) -> str:
    numbers = "".join(f"{number:9d}" for number in vars(counts).values())
    rates = "".join(f"{100 * rate:11.2f}" for rate in (counts.precision, counts.recall, counts.f1))
    return f"{visible(name):<14}{numbers}{rates}"


def run(options: argparse.Namespace) -> None:
    paths = options.gold, options.predicted
    rules = dict(options.map_roles)
    scores = score(*(with_roles_renamed(read_corpus(path, options), rules) for path in paths))
    if clash := scores.spelling_clash:
        warn(clash)
    if options.json:
        print(json.dumps(scores.to_json(), indent=2))
        return
    print(f"{'':14}  correct   excess   missed  precision     recall         F1")
    for role, counts in sorted(scores.labels.items()):
        print(_row(role, counts))
    print(f"\n{_row('Overall', scores.overall)}\n{_row('Predicates', scores.predicates)}\n")
    print(f"Sentences: {scores.sentences}")
    print(f"Completely correct predicates: {scores.complete:.2%}")
    print(f"Predicates with arguments found: {scores.predicates_with_arguments.recall:.2%}")
    if scores.senses != Counts():
        print(f"Sense accuracy on the predicates found: {scores.senses.recall:.2%}")
