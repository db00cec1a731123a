"""What English words say of a frame: whether it is negated or passive, and its modal."""

import re
from collections.abc import Sequence

from lsgn_srl.language.english.rolesets import inventory
from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Argument, Frame, Sentence, roles
from lsgn_srl.structures.trees import WordTree

RELATIVES = ("who", "whom", "which", "that")
_NEGATIVE = re.compile(r"(nobody|no[ -]one|none|nothing|neither|no|not one)(?![\w.-])")
_ONLY_SEEMS_NEGATIVE = re.compile(
    r"(no|none|nothing) (fewer|less|more|other) than|nothing but|(not|n't) (only|just|merely)\b"
)
_BEFORE_AN_INVERTED_SUBJECT = re.compile(
    r"nor (do|does|did|am|is|are|was|were|has|have|had|can|could|will|would|shall|should|may|must)"
)
_COMPARISON = re.compile(r"\b(more|less|\w+er) than\b")
_MODALS = {"wo": "will", "'ll": "will", "ll": "will", "ca": "can", "sha": "shall", "'d": "would"}
_PASSIVE_AUXILIARIES = frozenset(
    "am is are was were be been being 'm 's 're get gets got gotten getting".split()
)


def _plain(words: Sequence[str]) -> str:
    return " ".join(map(normalize, words)).lower()


def full_modal(word: str) -> str:
    """``will`` for the "wo" of "won't"."""
    return _MODALS.get(_plain([word]), word.lower())


def _is_negative_phrase(sentence: Sentence, frame: Frame, argument: Argument) -> bool:
    text = _plain(sentence.words[argument.start : argument.end][:4]).removeprefix("by ")
    if not _NEGATIVE.match(text) or _ONLY_SEEMS_NEGATIVE.match(text):
        return False
    others = (other for other in sentence.frames if other.predicate != frame.predicate)
    if argument.end <= frame.predicate:
        # In "no farmer who joined lost money", the "no" belongs to "lost".
        wider = (
            a
            for other in others
            for a in other.arguments
            if a.start == argument.start and other.predicate > frame.predicate
        )
        return not any(a.end > frame.predicate for a in wider if roles.is_core(a.role))
    # In "said nobody came", it belongs to "came".
    clauses = (other for other in others if argument.span.covers(other.predicate))
    return not any(
        other.pos != "noun" and any(a.start == argument.start for a in other.arguments)
        for other in clauses
    )


def is_negative_comparison(sentence: Sentence, frame: Frame) -> bool:
    """ "No country helps more than ours" says neither that one helps nor that none does."""
    subjects = [a for a in frame.arguments if roles.is_core(a.role) and a.end <= frame.predicate]
    if not any(_is_negative_phrase(sentence, frame, subject) for subject in subjects):
        return False
    rest = sentence.words[frame.predicate : frame.arguments[-1].end + 1]
    return bool(_COMPARISON.search(_plain(rest)))


def is_negated(sentence: Sentence, frame: Frame) -> bool:
    for argument in frame.arguments:
        opening = _plain(sentence.words[argument.start : argument.start + 2])
        kind = roles.modifier(argument.role)
        if kind is None and _is_negative_phrase(sentence, frame, argument):
            return not is_negative_comparison(sentence, frame)
        before = _plain(sentence.words[: argument.start][-2:])
        is_subject = kind is None and argument.end == frame.predicate
        if is_subject and _BEFORE_AN_INVERTED_SUBJECT.fullmatch(before):
            return True
        denies = kind == "NEG" or (kind and opening.partition(" ")[0] in ("never", "nor"))
        if denies and not _ONLY_SEEMS_NEGATIVE.match(opening):
            return True
    return False


def has_no_agent(roleset: str | None) -> bool:
    """Whether PropBank gives the roleset no ARG0, as with "arrive"."""
    known = inventory().get(roleset)
    return known is not None and 0 not in known.roles


def is_passive(sentence: Sentence, frame: Frame, tree: WordTree) -> bool:
    verb = frame.predicate
    if has_no_agent(frame.roleset) or sentence.words[verb].lower().endswith("ing"):
        return False
    # "Was sold and shipped" has one auxiliary for both.
    verbs = {verb, tree.parents[verb]} if tree.relations[verb] == "conj" else {verb}
    dependents = [word for word, parent in enumerate(tree.parents) if parent in verbs]
    auxiliaries = {_plain([sentence.words[w]]) for w in dependents if tree.relations[w] == "aux"}
    has_subject = any(tree.relations[word] == "nsubj" for word in dependents)
    is_participle = not has_subject and tree.relations[verb] in ("acl", "amod", "xcomp", "advcl")
    return is_participle or not auxiliaries.isdisjoint(_PASSIVE_AUXILIARIES)
