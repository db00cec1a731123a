"""The words of an argument that stand for its actors: not a title, an apposition or a quantity."""

from collections.abc import Sequence

from lsgn_srl.extraction.entities.names import Named
from lsgn_srl.language.english import words
from lsgn_srl.language.parsed import NOUNS, Parsed
from lsgn_srl.language.rules import Rules
from lsgn_srl.structures import Span
from lsgn_srl.structures.names import PERSON, PLACE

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
    last = names[-1] if names else None
    if last and last.kind == PERSON and not own and last.span.start > head:
        # "The governor of Ohio, Ida Brandt", where the tree can hang her on Ohio.
        ends_it = all(word == "," for word in parsed.lower[last.span.end : span.end])
        is_single = (
            parsed.lower[head][-1] != "s" and "CCONJ" not in parsed.tags[head : last.span.start]
        )
        if ends_it and is_single and parsed.word_at(last.span.start - 1) == ",":
            return min(last.span.end, span.end) - 1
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
    opener = parsed.phrase(noun).start
    opener += 1 if parsed.lower[opener] == "," else 0
    follows_a_person = any(n.kind == PERSON and n.span.end == opener - 1 for n in names)
    is_named = any(name.span.covers(noun) for name in names)
    is_one = bool(parsed.dependents(noun, "det")) or (
        parsed.tags[noun] == "NOUN" and parsed.lower[noun][-1] != "s"
    )
    is_set_off = parsed.word_at(opener - 1) == "," and parsed.tags[opener] != "CCONJ"
    return follows_a_person and is_set_off and is_one and not is_named


def _is_excluded(parsed: Parsed, noun: int, names: Sequence[Named]) -> bool:
    """Omar in "Lena, not Omar"."""
    own = next((name.span for name in names if name.span.covers(noun)), parsed.compound(noun))
    start = min([own.start, *parsed.dependents(noun, "det", "amod", "case", "nmod")])
    return not words.EXCLUDING.isdisjoint(parsed.lower[max(0, start - 1) : start + 1])


def _regions(parsed: Parsed, names: Sequence[Named]) -> list[Span]:
    """England and France in "Leeds, England, and Lyon, France", as the last pair shows."""
    places = [name.span for name in names if name.kind == PLACE]
    pairs = list(zip(places[::2], places[1::2], strict=False))
    is_paired = all(parsed.lower[town.end : region.start] == [","] for town, region in pairs)
    return (
        places[1::2]
        if len(places) == 2 * len(pairs) > 2
        and is_paired
        and parsed.tags[pairs[-1][0].start - 1] == "CCONJ"
        else []
    )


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
    regions = _regions(parsed, names)
    for word, bearer in sorted(bearers.items()):
        if word != head and (
            _is_excluded(parsed, word, names) or any(r.covers(word) for r in regions)
        ):
            continue
        if word != head and (
            parsed.relations[word] == "appos" or _is_an_aside(parsed, word, names)
        ):
            is_describing = True
        elif word == head or not (is_describing and _goes_on_describing(parsed, bearer, names)):
            found.append(bearer)
            is_describing = False
    return found
