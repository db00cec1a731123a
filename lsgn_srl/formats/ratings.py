"""Mending the open corpus's ratings, and marking the verbs that PropBank's annotators skipped.

Raters split evenly over "did not pay", so its mean rating is near 0, and a model that learned it
would take a denial for a fact.
"""

from collections.abc import Collection, Mapping, Sequence

from lsgn_srl.language.english.words import DENYING, GUESSING
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures import Sentence, trees

#: The highest ratings of what is denied, and of what is only a guess.
DENIAL, GUESS = -1.0, -0.4


def _markers(parsed: Parsed, verb: int) -> set[str]:
    """The small words of a verb's own clause, and its subject with its determiner."""
    is_helper = parsed.relations[verb] in ("aux", "cop") and parsed.parents[verb] >= 0
    head = parsed.parents[verb] if is_helper else verb
    words = parsed.dependents(head, "aux", "advmod", "nsubj")
    for subject in parsed.dependents(head, "nsubj"):
        words += parsed.dependents(subject, "det", "advmod")
    return {parsed.lower[w] for w in words if parsed.word_at(w + 1) not in ("only", "just")}


def mended(
    words: Sequence[str], tree: trees.WordTree, ratings: Mapping[int, float]
) -> dict[int, float]:
    parsed, found = Parsed(Sentence(tuple(words)), tree), dict(ratings)
    for word, rating in ratings.items():
        markers = _markers(parsed, word)
        if markers & GUESSING:
            found[word] = min(rating, GUESS)
        elif markers & DENYING:
            found[word] = min(rating, DENIAL)
    return found


def unframed_verbs(penn_tags: Sequence[str], predicates: Collection[int]) -> list[int]:
    """PropBank had no frame file for them then. They have arguments like any other verb."""
    verbs = (word for word, tag in enumerate(penn_tags) if tag.startswith("VB"))
    return [verb for verb in verbs if verb not in predicates]
