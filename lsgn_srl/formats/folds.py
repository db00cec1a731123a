"""The ensemble's folds (He et al. 2017, section 3.2)."""

import random
from collections import defaultdict
from collections.abc import Sequence

from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures import Sentence


def assign_folds(sentences: Sequence[Sentence], count: int, *, seed: int = 0) -> list[int]:
    """Each sentence's fold. Every genre is dealt out evenly, in a seeded random order."""
    if not 2 <= count <= len(sentences):
        raise SrlError(f"cannot make {count} folds of {len(sentences)} sentences")
    genres: dict[str, list[int]] = defaultdict(list)
    for index, sentence in enumerate(sentences):
        genres[sentence.genre or ""].append(index)
    generator = random.Random(seed)
    order = [i for _, group in sorted(genres.items()) for i in generator.sample(group, len(group))]
    folds = [0] * len(sentences)
    for turn, index in enumerate(order):
        folds[index] = turn % count
    return folds
