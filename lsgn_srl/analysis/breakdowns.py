"""The official counts, split by distance, by genre and by the predicate's part of speech."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from lsgn_srl.analysis.errors import Pairs
from lsgn_srl.scoring import Counts, Scores
from lsgn_srl.scoring.alignment import paired_frames
from lsgn_srl.scoring.official import WholeArgument, judge
from lsgn_srl.structures import Sentence

# Each bin's name and its least distance.
_DISTANCES = {"0": 0, "1-2": 1, "3-6": 3, "7+": 7}


def _distance(argument: WholeArgument, predicate: int) -> int:
    """The words between the predicate and the argument's nearest piece."""
    return min(max(0, start - predicate - 1, predicate - end) for start, end in argument.spans)


def by_distance(pairs: Pairs) -> dict[str, dict[str, Any]]:
    bins = dict.fromkeys(_DISTANCES, Counts())
    for gold, predicted in pairs:
        for one, two in paired_frames(gold.frames, predicted.frames):
            frame = one or two
            assert frame is not None
            for argument, verdict in judge(one, two):
                distance = _distance(argument, frame.predicate)
                reached = [name for name, least in _DISTANCES.items() if least <= distance]
                bins[reached[-1]] += verdict
    return {name: counts.to_json() for name, counts in bins.items()}


def by_predicate(pairs: Pairs, key: Callable[[Sentence, int], str]) -> dict[str, dict[str, Any]]:
    """Group frames by ``key``, of the gold sentence and the predicate's position."""
    groups: dict[str, Scores] = defaultdict(Scores)
    for gold, predicted in pairs:
        for index in sorted({*gold.predicates, *predicted.predicates}):
            one, two = ([f for f in s.frames if f.predicate == index] for s in (gold, predicted))
            groups[key(gold, index)].add(one, two)
    return {
        name: scores.overall.to_json()
        | {"predicates_with_arguments_recall": scores.predicates_with_arguments.recall}
        for name, scores in sorted(groups.items())
    }
