"""Every analysis of several systems, as the dictionary that ``analyze --json`` prints."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

from lsgn_srl.analysis import breakdowns, consistency
from lsgn_srl.analysis.errors import Errors, Pairs
from lsgn_srl.formats.props import has_words
from lsgn_srl.scoring import Counts, Scores
from lsgn_srl.scoring.alignment import paired_sentences, with_words
from lsgn_srl.scoring.significance import f1_interval, paired_p_value
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.syntax import constituents, word_class

Analysis = dict[str, Any]


def _skipped(gold: Sequence[Sentence]) -> dict[str, str]:
    """The analyses whose input is missing, each with the reason."""
    skipped: dict[str, str] = {}
    if not any(map(constituents, gold)):
        reason = "the gold data has no parse trees"
        skipped |= {"attachments": reason, "constituent_agreement": reason}
    if not any("pos" in sentence.layers for sentence in gold):
        skipped["predicate_classes"] = "the gold data has no part-of-speech tags"
    if not any(sentence.genre for sentence in gold):
        skipped["genres"] = "the gold data has no document paths that name a genre"
    if not all(map(has_words, gold)):
        skipped["examples"] = "none of the files has the words"
    return skipped


def _system(pairs: Pairs, seed: int) -> tuple[Analysis, list[Counts]]:
    """One system's figures, and its counts in each sentence."""
    total, counts = Scores(), []
    for gold, predicted in pairs:
        scores = Scores()
        scores.add(gold.frames, predicted.frames)
        total.merge(scores)
        counts.append(scores.overall)
    errors = Errors(pairs)
    figures = total.to_json() | {
        "f1_interval": f1_interval(counts, seed=seed),
        "oracles": errors.oracles(),
        "confusion": errors.confusion(),
        "attachments": errors.attachments(),
        "distances": breakdowns.by_distance(pairs),
        "genres": breakdowns.by_predicate(pairs, lambda sentence, _: sentence.genre or "none"),
        "predicate_classes": breakdowns.by_predicate(pairs, word_class),
        "violations": consistency.violations(predicted for _, predicted in pairs),
        "constituent_agreement": consistency.constituent_agreement(pairs),
        "examples": errors.examples(),
    }
    return figures, counts


def analyze(
    gold: Sequence[Sentence], systems: Mapping[str, Sequence[Sentence]], *, seed: int = 0
) -> Analysis:
    for predicted in systems.values():
        gold = [with_words(one, two) for one, two in paired_sentences(gold, predicted)]
    skipped = _skipped(gold)
    figures, counts = {}, {}
    for name, predicted in systems.items():
        figures[name], counts[name] = _system(list(zip(gold, predicted, strict=True)), seed)
    own = {
        "violations": consistency.violations(gold),
        "constituent_agreement": consistency.constituent_agreement([(s, s) for s in gold]),
    }
    for part in (own, *figures.values()):
        for key in skipped:
            part.pop(key, None)
    tests = [
        {
            "first": one,
            "second": two,
            "f1_difference": figures[two]["overall"]["f1"] - figures[one]["overall"]["f1"],
            "p_value": paired_p_value(counts[one], counts[two], seed=seed),
        }
        for one, two in combinations(systems, 2)
    ]
    return {"systems": figures, "gold": own, "paired_tests": tests, "skipped": skipped}
