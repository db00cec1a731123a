"""Mending the open corpus's ratings, and marking the verbs that PropBank's annotators skipped.

Raters split evenly over "did not pay", so its mean rating is near 0, and a model that learned it
would take a denial for a fact.
"""

from collections.abc import Collection, Mapping, Sequence

from lsgn_srl.language.english.stance import Stances
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures import Sentence, trees
from lsgn_srl.structures.stance import DENIED

#: The highest ratings of what is denied, and of what is only a guess.
DENIAL, GUESS = -1.0, -0.4


def mended(
    words: Sequence[str], tree: trees.WordTree, ratings: Mapping[int, float]
) -> dict[int, float]:
    stances, found = Stances(Parsed(Sentence(tuple(words)), tree)), dict(ratings)
    for word, rating in ratings.items():
        clause = stances.clause_of(word)
        if stances.of(word).stance == DENIED:
            found[word] = min(rating, DENIAL)
        elif stances.is_hedged(clause) or stances.is_negated(clause):
            found[word] = min(rating, GUESS)
    return found


def unframed_verbs(penn_tags: Sequence[str], predicates: Collection[int]) -> list[int]:
    """PropBank had no frame file for them then. They have arguments like any other verb."""
    verbs = (word for word, tag in enumerate(penn_tags) if tag.startswith("VB"))
    return [verb for verb in verbs if verb not in predicates]
