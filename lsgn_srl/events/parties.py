"""The one rule for who and whom. Rows, and the tables of earlier releases, both get theirs here."""

from collections.abc import Collection

from lsgn_srl.events.event import NUMBERED, Row
from lsgn_srl.events.participants import Event
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules

PARTIES = ("who", "whom", "whom_else")
#: Copulas and "have", in the languages that have rules; and English auxiliaries, by their rolesets.
NO_ACTIONS = (
    "be become seem remain have sein werden bleiben haben ser estar haber tener ter haver être "
    "avoir devenir zijn worden hebben 是 有 do.01 go.13 get.24 appear.02 look.02"
).split()


def subject_role(parsed: Parsed, rules: Rules, event: Event) -> str | None:
    """The column of the one who does or undergoes it.

    That is ARG0, or else an active verb's subject: ARG1 in "she returned", ARG2 in "it includes".
    """
    frame, numbered, verb = event.frame, event.numbered, event.frame.predicate
    if "ARG0" in numbered:
        return "ARG0"
    if not numbered or frame.pos == "noun":
        return None
    is_active = parsed.has_tree and frame.pos == "verb" and rules.is_active(parsed, frame)
    before = [column for column, one in numbered.items() if one.pieces[0].end <= verb]
    if is_active and before == ["ARG2"] and parsed.tags[numbered["ARG2"].pieces[0].start] != "ADP":
        is_inverted = any(word > verb for word in parsed.dependents(verb, "nsubj"))
        if not is_inverted and parsed.relations[verb] != "cop":
            return "ARG2"
    if "ARG1" not in numbered:
        return None
    if frame.pos == "adjective" or rules.has_no_agent(frame):
        return "ARG1"
    return "ARG1" if is_active and ("ARG1" in before or parsed.relations[verb] == "amod") else None


def parties(subject: str | None, filled: Collection[str]) -> tuple[str | None, ...]:
    """The columns of the `PARTIES`: the subject's, and the first two others that are filled."""
    others = [column for column in NUMBERED[1:] if column in filled and column != subject]
    return (subject, *others, None, None)[: len(PARTIES)]


def is_action(row: Row) -> bool:
    """What ``--actions-only`` keeps."""
    is_listed = row["action"] in NO_ACTIONS or row["roleset"] in NO_ACTIONS
    return row["pos"] in ("verb", None) and bool(row["who"]) and not is_listed
