"""The one rule for who and whom. Rows, and the tables of earlier releases, both get theirs here."""

from collections.abc import Collection
from typing import NamedTuple

from lsgn_srl.extraction.events.event import NUMBERED, Row
from lsgn_srl.extraction.events.participants import Event, Participant
from lsgn_srl.language.parsed import NOUNS, VERBS, Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures.trees import head_of

PARTIES = ("who", "whom", "whom_else")
#: The columns that name actors.
NAMING = (*PARTIES, "according_to")
#: Copulas and "have", in the languages that have rules; and English auxiliaries, by their rolesets.
NO_ACTIONS = (
    "be become seem remain have sein werden bleiben haben ser estar haber tener ter haver être "
    "avoir devenir zijn worden hebben 是 有 do.01 go.13 get.24 appear.02 look.02"
).split()
# A claim's doer fills an empty cell if it is this likely, and empties one of the roles' if this.
# Both were chosen on dev.
_SURE, _OVERRULING = 0.5, 0.5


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


def _subject_role(parsed: Parsed, rules: Rules, event: Event) -> str | None:
    """The column of the one who does or undergoes it.

    That is ARG0, or else an active verb's subject: ARG1 in "she returned", ARG2 in "it includes".
    """
    frame, numbered, verb = event.frame, event.numbered, event.frame.predicate
    if "ARG0" in numbered:
        return "ARG1" if _is_only_a_cause(parsed, rules, event) else "ARG0"
    if not numbered or frame.pos == "noun" or parsed.word_at(verb - 1) == "-":  # "life-saving"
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


class Doer(NamedTuple):
    """What the roles and the claim, taken together, say of who does it."""

    #: The column that holds the subject, whether or not it is shown.
    column: str | None
    #: The claim's head word, where no column holds it or the tree gives the column another head.
    word: int | None = None
    #: False where the two disagree: a wrong doer is worse than none.
    is_shown: bool = True
    #: How likely the claim's doer is, where the cell rests on it.
    score: float = 1.0


def doer_of(parsed: Parsed, rules: Rules, event: Event) -> Doer:
    column, claim = _subject_role(parsed, rules, event), event.frame.claim
    if claim is None:
        return Doer(column)
    word, score = claim.doer, claim.doer_score
    if column is None:
        if word is None or score < _SURE:
            return Doer(None, score=score)
        heads = {piece.head: name for name, one in event.numbered.items() for piece in one.pieces}
        if (column := heads.get(word)) is None:
            return Doer(None, word, score=score)
    elif word is None or not _stands_for(parsed, event.numbered[column], word):
        return Doer(column, is_shown=score < _OVERRULING, score=score)
    is_raised = _is_raised(parsed, event.numbered[column], word)
    return Doer(column, word if is_raised else None, score=score)


def _is_raised(parsed: Parsed, subject: Participant, word: int) -> bool:
    """In "Tom seems to have lost it", the argument is a clause, and Tom is the doer."""
    head = head_of(*subject.main_span(parsed), parsed.tree)
    is_apart = subject.covers(word) and not parsed.compound(head).covers(word)
    return is_apart and parsed.tags[head] not in (*NOUNS, "PRON", "DET", "NUM")


def _stands_for(parsed: Parsed, subject: Participant, word: int) -> bool:
    """Whether the word is in the argument, or set beside it as an apposition."""
    beside = parsed.dependents(word, "appos")
    beside += [parsed.parents[word]] if parsed.relations[word] == "appos" else []
    return any(map(subject.covers, (word, *beside)))


def clause_head(parsed: Parsed, participant: Participant) -> int | None:
    """The verb or the copula of a participant that is a clause, and no person or thing."""
    span = participant.main_span(parsed)
    head = head_of(*span, parsed.tree)
    # In "he is a doctor", "a doctor" has a copula outside it, and is no clause.
    if copulas := [word for word in parsed.dependents(head, "cop") if span.covers(word)]:
        return copulas[-1]
    is_named = any(name.start <= head < name.end for name in parsed.sentence.names or ())
    return head if parsed.tags[head] in VERBS and not is_named else None


def parties(subject: str | None, filled: Collection[str]) -> tuple[str | None, ...]:
    """The columns of the `PARTIES`: the subject's, and the first two others that are filled."""
    others = [column for column in NUMBERED[1:] if column in filled and column != subject]
    return (subject, *others, None, None)[: len(PARTIES)]


def is_action(row: Row) -> bool:
    """What ``--actions-only`` keeps."""
    is_listed = row["action"] in NO_ACTIONS or row["roleset"] in NO_ACTIONS
    return row["pos"] in ("verb", None) and bool(row["who"]) and not is_listed
