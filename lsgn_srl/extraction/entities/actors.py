"""The words of an argument that stand for its actors: not a title, an apposition or a quantity."""

from collections.abc import Sequence

from lsgn_srl.extraction.entities.names import Named
from lsgn_srl.language.parsed import NOUNS, Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures import Span
from lsgn_srl.structures.names import PERSON

_IN_A_TITLE = (*NOUNS, "ADJ", "CCONJ", "NUM")


def _counted(parsed: Parsed, rules: Rules, head: int, span: Span) -> int:
    """The protesters of "hundreds of protesters"."""
    if parsed.lower[head] in rules.quantities or parsed.tags[head] == "NUM":
        for noun in parsed.dependents(head, "nmod"):
            is_of = not rules.of.isdisjoint(parsed.words_under(noun, "case"))
            if is_of and head < noun < span.end:
                return _counted(parsed, rules, noun, span)
    return head


def _is_title_of(parsed: Parsed, rules: Rules, head: int, name: Named) -> bool:
    """ "Secretary of State Mary Cole" and "singer and activist Mona Reid" are one person each."""
    between, last = range(head + 1, name.span.start), name.span.start - 1
    if name.kind != PERSON or last < head or parsed.tags[last] not in NOUNS:
        return False
    linking = [w for w in between if parsed.tags[w] not in _IN_A_TITLE and parsed.lower[w] != "-"]
    if linking:  # "A friend of Senator Cole" is someone else.
        is_office = (
            parsed.words[head].istitle() and parsed.lower[last].rstrip(".") not in rules.titles
        )
        return is_office and all(parsed.tags[word] in ("ADP", "DET") for word in linking)
    if any(parsed.tags[word] == "CCONJ" for word in between):
        is_bare = not parsed.dependents(head, "det", "nummod") and parsed.lower[head][-1] != "s"
        return is_bare and (parsed.tags[head] == "NOUN" or parsed.lower[head] in rules.titles)
    return True


def _bearer(parsed: Parsed, rules: Rules, head: int, span: Span, names: Sequence[Named]) -> int:
    head = _counted(parsed, rules, head, span)
    own = next((name for name in names if name.span.covers(head)), None)
    if parsed.tags[head] not in (*NOUNS, "ADJ") or (own and own.kind == PERSON):
        return head
    for name in (name for name in names if name.span.start > head):
        start, end = name.span
        is_apposed = any(name.span.covers(word) for word in parsed.dependents(head, "appos"))
        # "Leeds, England" is Leeds.
        if (is_apposed and not own) or _is_title_of(parsed, rules, head, name):
            return min(end, span.end) - 1
        if not own and start == head + 1 and end >= span.end:  # "the firm Norvale"
            return start
    return head


def _is_an_aside(parsed: Parsed, noun: int, names: Sequence[Named]) -> bool:
    """The nurse of "Tom Baird, a nurse, and Eva Lund", which a tree can take for a third party."""
    opener = min(parsed.dependents(noun, "det"), default=noun)
    follows_a_person = any(n.kind == PERSON and n.span.end == opener - 1 for n in names)
    return opener < noun and follows_a_person and parsed.lower[opener - 1] == ","


def _goes_on_describing(parsed: Parsed, noun: int, names: Sequence[Named]) -> bool:
    """The director of "Eva Lund, curator and director", whom no comma sets off from the curator."""
    start = parsed.phrase(noun).start
    opening = parsed.lower[max(0, start - 2) : start + 1]
    return "," not in opening and not any(name.span.covers(noun) for name in names)


def actors(
    parsed: Parsed, rules: Rules, head: int, span: Span, names: Sequence[Named]
) -> list[int]:
    """One word for each. ``names`` are those within the span."""
    waiting, bearers = [head], {}
    while waiting:
        word = waiting.pop()
        bearers[word] = bearer = _bearer(parsed, rules, word, span, names)
        linked = {*parsed.dependents(word, "conj", "appos"), *parsed.dependents(bearer, "conj")}
        waiting += (other for other in linked - bearers.keys() if span.covers(other))
    found, is_describing = [], False
    for word, bearer in sorted(bearers.items()):
        if word != head and (
            parsed.relations[word] == "appos" or _is_an_aside(parsed, word, names)
        ):
            is_describing = True
        elif word == head or not (is_describing and _goes_on_describing(parsed, bearer, names)):
            found.append(bearer)
            is_describing = False
    return found
