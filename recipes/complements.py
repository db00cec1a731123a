"""Build the table of predicates that take a clause, from raters' votes and PropBank's rolesets.

VOTES is MegaVeridicality 2.1 as JSON lines, one for each `verb`, `frame` and `polarity`, with its
numbers of `yes`, `maybe` and `no`. The votes say which clauses hold or fail. VerbNet's classes say
in which way the others are open, and who reports.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from lsgn_srl.io import files
from lsgn_srl.language.english.complements import (
    COMPLEMENTS_NAME,
    FAILS,
    HOLDS,
    OPEN,
    UNKNOWN,
    WANTED,
    Complements,
)
from lsgn_srl.language.english.rolesets import ROLESETS_NAME, inventory, read_table
from recipes.tables import write_table

_FRAMES = {
    "NP Ved that S": "that",
    "NP was Ved that S": "passive_that",
    "NP Ved to VP": "to",
    "NP Ved NP to VP": "object_to",
    "NP was Ved to VP": "passive_to",
}
# The share of votes that settles a clause. Raters say "no" less readily than "yes".
_YES, _NO = 0.7, 0.6

# VerbNet's classes. A number stands for its subclasses too.
_SAYING, _THINKING = {"37"}, {"29.5", "29.9"}
_WISHING, _INTENDING = {"32", "58", "60", "103"}, {"62", "13.3"}
_SEEMING, _AVOIDING, _GOING_ON = {"109"}, {"52", "67", "69"}, {"55.1", "55.3", "55.6"}
# Where a roleset has no class, the meaning of its ARG0 can show the same.
_SPEAKER = re.compile(
    r"\b(speaker|sayer|announcer|asserter|claimer|estimator|predictor|arguer|commenter|testifier"
    r"|complainer|promiser|concluder|acknowledger|accuser|vower|responder|emphasizer)\b",
    re.I,
)

# Where the votes are plainly wrong, or were given for another sense; and some adjectives.
_CORRECTIONS = {
    "deny": {"that": "-?", "gerund": "-?"},
    "dispute": {"that": "-?", "reports": "says"},
    "reject": {"that": "-?"},
    "doubt": {"that": "?+"},
    "refuse": {"to": "-?"},
    "stop": {"to": "+-"},
    "guarantee": {"to": "w-"},
    "expect": {"that": "??"},
    "think": {"passive_to": "??"},
    "recommend": {"that": "w?", "object_to": "w-", "passive_to": "w-"},
    "hope": {"reports": "thinks"},
    "fear": {"that": "??", "reports": "thinks"},
    "consider": {"gerund": "?-"},
    "able": {"to": "+-"},
    "unable": {"to": "-+"},
    "unwilling": {"to": "-?"},
    "true": {"that": "+-"},
    "case": {"that": "+-"},
    "false": {"that": "-+"},
    "untrue": {"that": "-+"},
    "impossible": {"that": "-?", "to": "-?"},
    **dict.fromkeys(["allege", "suspect", "suppose", "assume", "guess"], {"that": "??"}),
    **dict.fromkeys(["possible", "likely", "unlikely", "doubtful"], {"that": "??", "to": "??"}),
}


def _read_votes(path: str) -> dict[tuple[str, str, str], Counter[str]]:
    """Votes on events and on states are added up."""
    votes: dict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for line in files.read_lines(path):
        item = json.loads(line.text)
        if construction := _FRAMES.get(item["frame"].partition("[")[0]):
            key = item["verb"], construction, item["polarity"]
            votes[key].update({answer: item[answer] for answer in ("yes", "maybe", "no")})
    return votes


def _sign(votes: Counter[str]) -> str:
    if votes["yes"] >= _YES * votes.total() > 0:
        return HOLDS
    return FAILS if votes["no"] >= _NO * votes.total() > 0 else OPEN


def _classes() -> dict[str, set[str]]:
    """For each verb, the classes of its rolesets with all above them."""
    found: dict[str, set[str]] = defaultdict(set)
    for name in (row.partition("\t")[0] for row in read_table(ROLESETS_NAME)):
        roleset, own = inventory().get(name), found[name.partition(".")[0]]
        assert roleset is not None
        for numbers in (verbnet.split(".") for verbnet in roleset.verbnet_classes):
            own.update(".".join(numbers[:depth]) for depth in range(1, len(numbers) + 1))
        if 0 in roleset.roles and _SPEAKER.search(roleset.roles[0].meaning):
            own |= _SAYING
    return found


def _finite(affirmed: str, denied: str, classes: set[str]) -> str:
    """A report holds for its source, whatever raters make of the source."""
    if affirmed == FAILS or affirmed == denied == HOLDS:
        return affirmed + denied
    if classes & _SEEMING:
        return OPEN + OPEN
    is_wish = classes & _WISHING and not classes & (_SAYING | _THINKING)
    return WANTED + OPEN if is_wish else HOLDS + OPEN


def _infinitive(affirmed: str, denied: str, classes: set[str]) -> str:
    if affirmed == FAILS:
        return affirmed + denied
    if affirmed == HOLDS:
        return affirmed + (HOLDS if denied == HOLDS else FAILS)
    is_belief = classes & (_SEEMING | _THINKING | {"37.7"})
    if is_belief and not classes & (_WISHING | _INTENDING):
        return OPEN + OPEN
    return WANTED + (HOLDS if denied == HOLDS else FAILS)


def rows(votes_path: str) -> Iterator[str]:
    votes, classes = _read_votes(votes_path), _classes()
    for verb in sorted({*(verb for verb, _, _ in votes), *classes, *_CORRECTIONS}):
        own, cells = classes[verb], {}
        for construction in "passive_that", "that", "to", "object_to", "passive_to":
            if (verb, construction, "positive") in votes:
                signs = [_sign(votes[verb, construction, p]) for p in ("positive", "negative")]
                settle = _finite if construction.endswith("that") else _infinitive
                cells[construction.replace("passive_that", "that")] = settle(*signs, own)
        if own & _SAYING or (own & _THINKING and "that" in cells):
            cells["reports"] = "says" if own & _SAYING else "thinks"
        if own & (_AVOIDING | _GOING_ON):
            cells["gerund"] = HOLDS + FAILS if own & _GOING_ON else FAILS + OPEN
        entry = Complements(**cells | _CORRECTIONS.get(verb, {}))
        if "_" not in verb and set(entry) != {UNKNOWN}:
            yield "\t".join([verb, *entry])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m recipes.complements", description=__doc__)
    parser.add_argument("votes", metavar="VOTES")
    parser.add_argument("output", type=Path, help="a folder")
    options = parser.parse_args()
    print(write_table(options.output / COMPLEMENTS_NAME, rows(options.votes)))
