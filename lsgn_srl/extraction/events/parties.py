"""The one rule for who and whom. Rows, and the tables of earlier releases, both get theirs here."""

from collections.abc import Collection

from lsgn_srl.extraction.events.event import NUMBERED, Row
from lsgn_srl.extraction.events.participants import Event, Participant
from lsgn_srl.language.parsed import VERBS, Parsed
from lsgn_srl.language.rules import Rules

PARTIES = ("who", "whom", "whom_else")
#: Copulas and "have", in the languages that have rules; and English auxiliaries, by their rolesets.
NO_ACTIONS = (
    "be become seem remain have sein werden bleiben haben ser estar haber tener ter haver être "
    "avoir devenir zijn worden hebben 是 有 do.01 go.13 get.24 appear.02 look.02"
).split()


def _is_postponed(parsed: Parsed, subject: Participant, verb: int) -> bool:
    """In "it seems that he left", neither "it" nor the clause is anyone."""
    last = subject.pieces[-1]
    if last.head is None or last.start < verb:
        return False
    return parsed.tags[last.head] in VERBS or bool(parsed.dependents(last.head, "cop", "mark"))


def _is_only_a_cause(parsed: Parsed, rules: Rules, event: Event) -> bool:
    """Whether ARG0 is the "through the claim" of "disputes arose through the claim"."""
    cause, verb = event.numbered["ARG0"].pieces[0], event.frame.predicate
    if cause.start < verb or parsed.tags[cause.start] != "ADP" or "ARG1" not in event.numbered:
        return False
    is_before = event.numbered["ARG1"].pieces[0].end <= verb and event.frame.pos == "verb"
    is_other = rules.is_fully_read and parsed.lower[cause.start] != "by"
    return is_before and is_other and rules.is_active(parsed, event.frame)


def subject_role(parsed: Parsed, rules: Rules, event: Event) -> str | None:
    """The column of the one who does or undergoes it.

    That is ARG0, or else an active verb's subject: ARG1 in "she returned", ARG2 in "it includes".
    """
    frame, numbered, verb = event.frame, event.numbered, event.frame.predicate
    if "ARG0" in numbered:
        return "ARG1" if _is_only_a_cause(parsed, rules, event) else "ARG0"
    if not numbered or frame.pos == "noun":
        return None
    is_active = parsed.has_tree and frame.pos == "verb" and rules.is_active(parsed, frame)
    before = [column for column, one in numbered.items() if one.pieces[0].end <= verb]
    if is_active and before == ["ARG2"] and parsed.tags[numbered["ARG2"].pieces[0].start] != "ADP":
        is_inverted = any(word > verb for word in parsed.dependents(verb, "nsubj"))
        if not is_inverted and parsed.relations[verb] != "cop":
            return "ARG2"
    if "ARG1" not in numbered or _is_postponed(parsed, numbered["ARG1"], verb):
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
