"""Participants that a clause leaves unsaid, since the clause above it or beside it has them.

PropBank marks most of these, and a model misses those that lie far from their verb.
"""

from dataclasses import replace

from lsgn_srl.language.english.meanings import explain, permits
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures import Argument, Frame, Span, roles
from lsgn_srl.structures.sentence import in_reading_order

_SETTINGS = ("ARGM-TMP", "ARGM-LOC")
_DEEPEST = 4


def _role(frame: Frame, role: str) -> Argument | None:
    return next((argument for argument in frame.arguments if argument.role == role), None)


def _with(frame: Frame, role: str, taken: Argument | None) -> Frame:
    if taken is None or taken.span.covers(frame.predicate):
        return frame
    if any(a.span.overlaps(taken.span) for a in frame.arguments) or not permits(
        frame.roleset or "", role
    ):
        return frame
    meaning, verbnet = explain(frame.roleset, role)
    added = replace(taken, role=role, meaning=meaning, verbnet=verbnet)
    return replace(frame, arguments=in_reading_order([added, *frame.arguments]))


def _subject(parsed: Parsed, rules: Rules, head: int, depth: int = 0) -> Argument | None:
    """The one who does what this word names, or else what the clause above it does."""
    frame = parsed.frames.get(head)
    if frame and (doer := _role(frame, "ARG0")):
        return doer
    if frame and frame.pos == "verb" and not rules.is_active(parsed, frame):
        return None
    for word in parsed.dependents(head, "nsubj"):
        predicates = filter(None, map(parsed.frames.get, (head, *parsed.dependents(head, "cop"))))
        found = (
            a
            for one in predicates
            for a in one.arguments
            if a.span.covers(word) and roles.is_core(a.role)
        )
        is_empty = rules.is_empty_pronoun(parsed, word) or parsed.lower[word] in (
            "it",
            "this",
            "that",
        )
        return None if is_empty else next(found, None)
    above, relation = parsed.parents[head], parsed.relations[head]
    if above < 0 or depth == _DEEPEST:
        return None
    if parsed.tags[head] == "NOUN":  # "China's efforts to", "has the power to", "in an attempt to"
        owners = [w for w in parsed.dependents(head, "nmod") if w < head]
        if owners:
            start, end = parsed.phrase(owners[0])
            return Argument(
                "ARG0",
                start,
                end - (parsed.lower[end - 1] in ("'s", "'") and end - start > 1),
                head=owners[0],
            )
        goes_up = relation in ("obj", "nmod") and rules.is_an_attempt(parsed, head)
    elif relation == "xcomp":  # In "asked her to stay", it is the object who stays.
        goes_up = not parsed.dependents(above, "obj", "iobj")
    elif "for" in parsed.words_under(head, "mark") and parsed.dependents(above, "obj"):
        objects = parsed.frames[above].arguments if above in parsed.frames else ()
        return next((a for a in objects if a.role == "ARG1"), None)  # "blamed him for leaving"
    elif relation == "advcl" and parsed.dependents(above, "obj"):
        goes_up = False  # In "charged him with stealing", either of the two could be meant.
    elif parsed.tags[above] == "ADJ" and not parsed.dependents(above, "nsubj"):
        goes_up = False
    else:
        goes_up = relation in ("advcl", "conj") or (
            relation == "acl" and parsed.tags[above] == "NOUN"
        )
    return _subject(parsed, rules, above, depth + 1) if goes_up else None


def _with_its_doer(parsed: Parsed, rules: Rules, noun: Frame) -> Frame:
    """Whoever "completed the acquisition" is the buyer."""
    verb = parsed.frames.get(parsed.parents[noun.predicate])
    if verb is None or not rules.lends_its_subject(verb) or _role(noun, "ARG0"):
        return noun
    is_object = any(a.head == noun.predicate and a.role == "ARG1" for a in verb.arguments)
    return _with(noun, "ARG0", _role(verb, "ARG0")) if is_object else noun


def _with_its_subject(parsed: Parsed, rules: Rules, frame: Frame) -> Frame:
    """In "Harnock scored twice to finish with 14", Harnock finishes."""
    verb, role = frame.predicate, "ARG1" if rules.has_no_agent(frame) else "ARG0"
    has_one = any(a.end <= verb and roles.number(a.role) is not None for a in frame.arguments)
    if (
        has_one
        or _role(frame, role)
        or parsed.dependents(verb, "nsubj")
        or not rules.is_active(parsed, frame)
    ):
        return frame
    return _with(frame, role, _subject(parsed, rules, verb))


def _with_a_shared_object(parsed: Parsed, frame: Frame) -> Frame:
    """In "they bought and sold shares on Monday", both verbs have the shares and the day."""
    verb = frame.predicate
    for other in filter(None, map(parsed.frames.get, parsed.dependents(verb, "conj"))):
        if other.predicate == verb + 2:
            for taken in (a for a in other.arguments if a.role in ("ARG1", *_SETTINGS)):
                frame = frame if _role(frame, taken.role) else _with(frame, taken.role, taken)
    return frame


def _shared_settings(parsed: Parsed, rules: Rules, verb: int, above: Frame) -> list[Argument]:
    """The times and places of the clause above that are this verb's too."""
    settings = [argument for argument in above.arguments if argument.role in _SETTINGS]
    relation = parsed.relations[verb]
    if relation == "conj":  # "On Monday they bought shares and left."
        subject = min(parsed.dependents(above.predicate, "nsubj"), default=0)
        return [setting for setting in settings if setting.end <= subject]
    if relation == "xcomp":  # "On Monday they began to sell."
        return settings if rules.is_a_phase(above) else []
    # "A bomb exploded on Monday, wrecking a shop."
    is_bare = relation == "advcl" and not parsed.dependents(verb, "mark", "aux", "case")
    return settings if is_bare and parsed.lower[verb].endswith("ing") else []


def _with_its_setting(parsed: Parsed, rules: Rules, frame: Frame) -> Frame:
    above = parsed.frames.get(parsed.parents[frame.predicate])
    if above is not None and not parsed.dependents(frame.predicate, "nsubj"):
        for setting in _shared_settings(parsed, rules, frame.predicate, above):
            if not _role(frame, setting.role):
                frame = _with(frame, setting.role, setting)
    return frame


def _participle(parsed: Parsed, rules: Rules, frame: Frame) -> Frame:
    """A participle beside a noun says what that noun does, or has had done to it."""
    verb, noun = frame.predicate, parsed.parents[frame.predicate]
    if (
        noun < 0
        or not parsed.heads_a_noun(noun)
        or any(a.span.covers(noun) for a in frame.arguments)
    ):
        return frame
    is_doer = rules.is_active(parsed, frame) and not rules.has_no_agent(frame)
    role = "ARG0" if is_doer else "ARG1"
    start, end = parsed.compound(noun)
    words = Span(max(verb + 1, start), end) if noun > verb else Span(start, min(verb, end))
    return (
        frame
        if _role(frame, role)
        else _with(frame, role, Argument(role, *words, frame.score, head=noun))
    )


def _with_its_object(parsed: Parsed, frame: Frame) -> Frame:
    """The tree's object, where the frame has nothing for it. A light verb's is its own event."""
    noun = next(iter(parsed.dependents(frame.predicate, "obj")), None)
    is_light = frame.sense == "LV" or any(a.role == "ARGM-PRR" for a in frame.arguments)
    if (
        noun is None
        or is_light
        or _role(frame, "ARG1")
        or any(v.span.covers(noun) for v in frame.verb)
    ):
        return frame
    start, end = parsed.phrase(noun)
    later = (a.start for a in frame.arguments if a.start > noun)
    words = Span(start, min([end, *later]))
    return _with(frame, "ARG1", Argument("ARG1", *words, frame.score, head=noun))


def _with_its_complement(parsed: Parsed, frame: Frame) -> Frame:
    """What a copula says of its subject, where the frame has nothing for it."""
    verb, head = frame.predicate, parsed.parents[frame.predicate]
    if head <= verb or not _role(frame, "ARG1") or _role(frame, "ARG2"):
        return frame
    words = Span(max(verb + 1, parsed.compound(head).start), head + 1)
    return _with(frame, "ARG2", Argument("ARG2", *words, frame.score, head=head))


def _without_a_false_doer(parsed: Parsed, rules: Rules, frame: Frame) -> Frame:
    """The subject of a passive, or the noun that it describes, does not do it."""
    doer, verb = _role(frame, "ARG0"), frame.predicate
    if doer is None or doer.start > verb or rules.is_active(parsed, frame):
        return frame
    described = [parsed.parents[verb]] if parsed.relations[verb] == "acl" else []
    if doer.head not in (parsed.dependents(verb, "nsubj") or described):
        return frame
    if parsed.dependents(verb, "obj") or any(roles.referred(a.role) for a in frame.arguments):
        return frame  # Then it is more likely active.
    rest = replace(frame, arguments=tuple(a for a in frame.arguments if a is not doer))
    return rest if _role(rest, "ARG1") else _with(rest, "ARG1", doer)


def completed(parsed: Parsed, rules: Rules, frame: Frame) -> Frame:
    if frame.pos == "noun":
        return _with_its_doer(parsed, rules, frame)
    relation = parsed.relations[frame.predicate]
    if frame.pos != "verb" or not rules.is_fully_read or relation in ("aux", "dep", "case"):
        return frame
    if relation == "cop":
        return _with_its_complement(parsed, frame)
    frame = _with_its_object(parsed, _without_a_false_doer(parsed, rules, frame))
    if relation in ("amod", "compound"):
        return _participle(parsed, rules, frame)
    if relation == "acl" and not parsed.dependents(frame.predicate, "nsubj", "mark", "aux", "case"):
        frame = _participle(parsed, rules, frame)
    if relation in ("xcomp", "advcl", "acl", "conj"):
        frame = _with_its_setting(parsed, rules, _with_its_subject(parsed, rules, frame))
    return _with_a_shared_object(parsed, frame)
