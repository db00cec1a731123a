"""What English words say of a frame: whether it is negated or passive, and its modal."""

import re

from lsgn_srl.language.english.lemmas import lemma_of
from lsgn_srl.language.english.rolesets import inventory
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.spelling import lowered
from lsgn_srl.structures import Argument, Frame, roles

RELATIVES = ("who", "whom", "which", "that")
_NEGATIVE = re.compile(r"(nobody|no[ -]one|none|nothing|neither|no|not one)(?![\w.-])")
_ONLY_SEEMS_NEGATIVE = re.compile(
    r"(no|none|nothing) (fewer|less|more|other) than|nothing but|(not|n't) (only|just|merely)\b"
)
_AUXILIARIES = frozenset(
    "do does did am is are was were has have had can could will would shall should may must".split()
)
_COMPARISON = re.compile(r"\b(more|less|\w+er) than\b")
_MODALS = {"wo": "will", "'ll": "will", "ll": "will", "ca": "can", "sha": "shall", "'d": "would"}
_PAST_AUXILIARIES = frozenset("was were did had has have 've been".split())
_PASSIVE_AUXILIARIES = frozenset(
    "am is are was were be been being 'm 's 're get gets got gotten getting".split()
)


def full_modal(word: str) -> str:
    """``will`` for the "wo" of "won't"."""
    return _MODALS.get(lowered(word), word.lower())


def _is_negative_phrase(parsed: Parsed, frame: Frame, argument: Argument) -> bool:
    start = argument.start + (parsed.lower[argument.start] == "by")
    if parsed.word_at(start)[:1] != "n":
        return False
    text = " ".join(parsed.lower[start : min(argument.end, start + 4)])
    if not _NEGATIVE.match(text) or _ONLY_SEEMS_NEGATIVE.match(text):
        return False
    others = [other for other in parsed.sentence.frames if other.predicate != frame.predicate]
    # In "said nobody came" and in "nobody came, she said", the negation belongs to "came".
    for other in (o for o in others if argument.span.covers(o.predicate) and o.pos != "noun"):
        opens_it = any(a.start == argument.start for a in other.arguments)
        if opens_it and (start > frame.predicate or not _describes(parsed, other)):
            return False
    # In "no farmer who joined lost money", it belongs to "lost".
    wider = (a for o in others for a in o.arguments if a.start == argument.start)
    return not (_describes(parsed, frame) and any(a.span.covers(frame.predicate) for a in wider))


def _describes(parsed: Parsed, frame: Frame) -> bool:
    """Whether the frame is that of a relative clause, or of a participle after its noun."""
    is_relative = any(roles.referred(argument.role) for argument in frame.arguments)
    return is_relative or parsed.relations[frame.predicate] in ("acl", "amod")


def _is_negative_comparison(parsed: Parsed, frame: Frame) -> bool:
    """ "No country helps more than ours" says neither that one helps nor that none does."""
    if "than" not in parsed.lower:
        return False
    subjects = [a for a in frame.arguments if roles.is_core(a.role) and a.end <= frame.predicate]
    if not any(_is_negative_phrase(parsed, frame, subject) for subject in subjects):
        return False
    rest = parsed.lower[frame.predicate : frame.arguments[-1].end + 1]
    return bool(_COMPARISON.search(" ".join(rest)))


def is_negated(parsed: Parsed, frame: Frame) -> bool:
    words = parsed.lower
    if words[frame.predicate : frame.predicate + 2] in (["need", "not"], ["dare", "not"]):
        return True
    for argument in frame.arguments:
        start, kind = argument.start, roles.modifier(argument.role)
        if kind is None:
            if _is_negative_phrase(parsed, frame, argument):
                return not _is_negative_comparison(parsed, frame)
            is_inverted = argument.end == frame.predicate and parsed.word_at(start - 2) == "nor"
            if is_inverted and words[start - 1] in _AUXILIARIES:
                return True
        else:
            is_negative = kind == "NEG" or words[start] in ("never", "nor")
            if is_negative and not _ONLY_SEEMS_NEGATIVE.match(" ".join(words[start : start + 2])):
                return True
    return False


def has_no_agent(roleset: str | None) -> bool:
    """Whether PropBank gives the roleset no ARG0, as with "arrive"."""
    known = inventory().get(roleset)
    return known is not None and 0 not in known.roles


def is_passive(parsed: Parsed, frame: Frame) -> bool:
    verb = frame.predicate
    if has_no_agent(frame.roleset) or parsed.lower[verb].endswith("ing"):
        return False
    # "Was sold and shipped" has one auxiliary for both.
    shares = parsed.relations[verb] == "conj" and not parsed.dependents(verb, "nsubj", "aux")
    head = parsed.parents[verb] if shares else verb
    helpers = ("aux", "cop") if parsed.tags[head] == "VERB" else ("aux",)
    if not _PASSIVE_AUXILIARIES.isdisjoint(parsed.words_under(head, *helpers)):
        return not parsed.lower[head].endswith("ing")
    is_bare = lemma_of(parsed.lower[verb], "v") == parsed.lower[verb]
    if parsed.dependents(head, "nsubj", "aux") or (is_bare and parsed.word_at(verb - 1) == "to"):
        return False
    is_described = parsed.relations[head] in ("acl", "amod")
    return is_described or (parsed.relations[head] in ("xcomp", "advcl") and not is_bare)


def is_past(parsed: Parsed, verb: int) -> bool:
    """By the word that carries the tense of the verb's clause, or of the first of joined ones."""
    is_helper = parsed.relations[verb] in ("aux", "cop") and parsed.parents[verb] >= 0
    head = parsed.parents[verb] if is_helper else verb
    while parsed.relations[head] == "conj" and 0 <= parsed.parents[head] < head:
        head = parsed.parents[head]
    helpers = [word for word in parsed.words_under(head, "aux", "cop") if word != "to"]
    if helpers:
        return helpers[0] in _PAST_AUXILIARIES
    form = parsed.lower[head]
    is_present = form in (lemma_of(form, "v"), "am", "are", "'re") or (
        form[-1] == "s" and form != "was"
    )
    return bool(parsed.dependents(head, "nsubj")) and not is_present


def is_still_to_come(parsed: Parsed, verb: int) -> bool:
    """For what is intended. What "was to open" or "would pass" may lie before today."""
    for _ in parsed.words:  # An earlier model's tree can have a cycle.
        helpers = parsed.words_under(verb, "aux")
        if "would" in helpers or is_past(parsed, verb):
            return False
        if {"will", "shall", "'ll"}.intersection(helpers) or (verb := parsed.parents[verb]) < 0:
            break
    return True
