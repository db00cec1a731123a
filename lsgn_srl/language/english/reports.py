"""Who is said to say, write or believe which words of an English sentence."""

import re
from collections.abc import Iterator

from lsgn_srl.language.english.clauses import RELATIVES, is_passive
from lsgn_srl.language.english.complements import UNKNOWN, complements_of
from lsgn_srl.language.english.lemmas import lemma_of
from lsgn_srl.language.parsed import VERBS, Parsed
from lsgn_srl.language.rules import Attribution
from lsgn_srl.structures import Frame, Span, roles
from lsgn_srl.structures.trees import head_of

_MARKS, _STOPS = frozenset("\"'«»"), frozenset(["", ",", ".", ")", ";"])
_WH_WORDS = frozenset("how why what who where whether".split())
_SIDE_CLAUSE = re.compile(r"(because|in that|so that|given that)\b")
_SHARING = ("advcl", "conj", "xcomp")
_THINGS = frozenset(["it", "this", "that", "which"])
# Beside the table of complements: what its votes missed, and what takes a clause but no view.
_VIEWS = frozenset(
    "sure certain confident aware convince concern afraid rule hold contend conclude note".split()
)
_NO_VIEWS = frozenset("ensure assure require make see mean seem appear happen wish want".split())


def _is_a_statement(parsed: Parsed, span: Span) -> bool:
    """A quotation, or a clause with a subject or a tense of its own."""
    if _MARKS & {parsed.word_at(span.start - 1), parsed.lower[span.start]}:
        return True
    if _SIDE_CLAUSE.match(" ".join(parsed.lower[span.start : span.start + 2])):
        return False
    if (
        _WH_WORDS & {*parsed.lower[span.start : span.start + 2]}
        and parsed.tags[span.start] == "ADP"
    ):
        return False  # "commented on how it went" names a topic.
    head = head_of(*span, parsed.tree)
    own = [word for word in parsed.dependents(head, "nsubj", "aux", "cop") if span.covers(word)]
    is_clause = parsed.tags[head] in VERBS or any(parsed.relations[w] == "cop" for w in own)
    return (
        parsed.lower[span.start] == "that"
        and span.end - span.start > 2
        or (is_clause and any(parsed.relations[word] == "nsubj" for word in own))
    )


def _subject(parsed: Parsed, head: int) -> Span | None:
    """By the tree, and for "she stood up, saying" that of the clause above."""
    for clause in (head, parsed.parents[head]) if parsed.relations[head] in _SHARING else (head,):
        if subjects := parsed.dependents(clause, "nsubj"):
            return parsed.phrase(subjects[0])
    return None


def _holds_a_view(parsed: Parsed, frame: Frame, lemma: str) -> bool:
    """True of "she knows that" and "we are sure that", and not of "we ensure that"."""
    if lemma in _NO_VIEWS or (complements_of(lemma).that == UNKNOWN and lemma not in _VIEWS):
        return False
    # In "so sure that he left" the clause is a result, and "is supposed to" has no view in it.
    if parsed.word_at(frame.predicate - 1) == "so" or parsed.word_at(frame.predicate + 1) == "to":
        return False
    subject = _subject(parsed, frame.predicate)
    return subject is not None and parsed.lower[head_of(*subject, parsed.tree)] not in _THINGS


def _speaker(parsed: Parsed, source: Span, cue: int) -> Span | None:
    """A relative pronoun gives way to its noun, and a clause is nobody."""
    head = head_of(*source, parsed.tree)
    if parsed.lower[head] in RELATIVES:
        noun = parsed.parents[cue]
        return parsed.compound(noun) if noun >= 0 and parsed.heads_a_noun(noun) else None
    return None if parsed.tags[head] in VERBS else source


def _of_frame(parsed: Parsed, frame: Frame) -> Attribution | None:
    cue = frame.predicate
    lemma = (frame.lemma or lemma_of(parsed.lower[cue], "v")).partition("_")[0]
    if parsed.lower[max(0, cue - 1) : cue + 2] == ["you", "know", ","]:  # It only fills a pause.
        return None
    says = complements_of(lemma).reports != UNKNOWN
    clauses = parsed.dependents(cue, "ccomp")
    if not (says or (clauses and _holds_a_view(parsed, frame, lemma))):
        return None
    by_number: dict[int | None, list[Span]] = {}
    for argument in frame.arguments:
        if not roles.referred(argument.role):
            number = 1 if roles.modifier(argument.role) == "DSP" else roles.number(argument.role)
            by_number.setdefault(number, []).append(argument.span)
    content = [
        span
        for number, spans in by_number.items()
        if number and (len(spans) > 1 or _is_a_statement(parsed, spans[0]))
        for span in spans
    ]
    phrases = map(parsed.phrase, clauses)
    content += (p for p in phrases if not p.covers(cue) and _is_a_statement(parsed, p))
    is_tag = parsed.relations[cue] == "dep" and parsed.word_at(cue + 1) in _STOPS
    if not content and is_tag and parsed.parents[cue] >= 0:  # "It is late, I think."
        content = [parsed.phrase(parsed.parents[cue])]
    source = by_number.get(0, [None])[0]
    if source is None and frame.pos != "noun" and not is_passive(parsed, frame):
        source = _subject(parsed, cue)
    return Attribution(cue, source and _speaker(parsed, source, cue), tuple(content))


def _according_to(parsed: Parsed) -> Iterator[Attribution]:
    """It holds for the clause that the phrase hangs on."""
    for cue in (w for w, word in enumerate(parsed.lower) if word == "according"):
        if parsed.word_at(cue + 1) != "to" or cue + 2 >= len(parsed.words):
            continue
        end = next(
            (w for w in range(cue + 3, len(parsed.words)) if parsed.lower[w] in ",.;:"), None
        )
        source = Span(cue + 2, end or len(parsed.words))
        # Without commas, "sorted according to size" names a rule and no source.
        if cue == 0 or parsed.lower[cue - 1] in (",", '"', "(", "-", "--", "that", "but", "and"):
            start = cue if parsed.word_at(cue - 1) == "that" else 0
            yield Attribution(cue, source, (Span(start, cue), Span(source.end, len(parsed.words))))


def find_reports(parsed: Parsed) -> list[Attribution]:
    """A verb of saying that holds no statement has an empty content: it may open a quotation."""
    found = [*filter(None, (_of_frame(parsed, frame) for frame in parsed.sentence.frames))]
    return found + [*_according_to(parsed)] if "according" in parsed.lower else found
