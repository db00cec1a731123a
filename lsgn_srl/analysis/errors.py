"""A corpus's errors, sorted by the oracle that mends them (He et al. 2017, section 4.1)."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nsmallest
from typing import Any

from lsgn_srl.analysis.oracles import ORACLES, Fix, Spans, transform
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.scoring import Counts
from lsgn_srl.scoring.alignment import paired_frames
from lsgn_srl.scoring.official import ratio
from lsgn_srl.structures import Frame, Sentence
from lsgn_srl.structures.syntax import constituents

Pairs = Sequence[tuple[Sentence, Sentence]]

_EXAMPLES = 3
# Examples are the sentences nearest this length: long enough to read, short enough to take in.
_EXAMPLE_LENGTH = 10


@dataclass(frozen=True)
class Mistake:
    """One fix, with the gold sentence and both frames as they were before any oracle."""

    sentence: Sentence
    gold: Frame | None
    predicted: Frame | None
    fix: Fix

    def sides(self) -> tuple[Sentence, Sentence]:
        """The sentence with only the gold frame, and with only the predicted one."""
        one, two = ((frame,) if frame else () for frame in (self.gold, self.predicted))
        return replace(self.sentence, frames=one), replace(self.sentence, frames=two)

    def to_json(self) -> dict[str, Any]:
        gold, predicted = map(to_answer, self.sides())
        return {"origin": self.sentence.origin, "gold": gold, "predicted": predicted}


def _span_counts(gold: Spans, predicted: Spans) -> Counts:
    one, two = set(gold), set(predicted)
    return Counts(len(one & two), len(two - one), len(one - two))


class Errors:
    """Its F1 is over spans: unlike in the official metric, a continuation counts by itself."""

    def __init__(self, pairs: Pairs) -> None:
        self.mistakes: dict[str, list[Mistake]] = {oracle: [] for oracle in ORACLES}
        self._counts = [Counts()] * (1 + len(ORACLES))
        for sentence, prediction in pairs:
            for one, two in paired_frames(sentence.frames, prediction.frames):
                gold: Spans = one.arguments if one else ()
                spans: Spans = two.arguments if two else ()
                counts = _span_counts(gold, spans)
                self._counts[0] += counts
                for step, oracle in enumerate(ORACLES, 1):
                    spans, fixes = transform(oracle, gold, spans)
                    counts = _span_counts(gold, spans) if fixes else counts
                    self._counts[step] += counts
                    self.mistakes[oracle] += [Mistake(sentence, one, two, fix) for fix in fixes]

    def oracles(self) -> dict[str, dict[str, float]]:
        """After each step: the F1, and the share of the first error that the step removed."""
        scores = [counts.f1 for counts in self._counts]
        steps = {"original": {"f1": scores[0], "error_share": 0.0, "fixes": 0}}
        for oracle, before, after in zip(ORACLES, scores, scores[1:], strict=False):
            share = ratio(after - before, 1 - scores[0])
            steps[oracle] = {"f1": after, "error_share": share, "fixes": len(self.mistakes[oracle])}
        return steps

    def confusion(self) -> dict[str, dict[str, int]]:
        """For each gold role, the wrong roles given to a span with the right boundaries."""
        matrix: dict[str, Counter[str]] = defaultdict(Counter)
        for mistake in self.mistakes["fix_labels"]:
            matrix[mistake.fix.added[0].role][mistake.fix.removed[0].role] += 1
        return {role: dict(row.most_common()) for role, row in sorted(matrix.items())}

    def attachments(self) -> dict[str, int]:
        """Figure 4: the category of Y, where XY was predicted for gold Z, or Z for gold XY."""
        found = [(m.sentence, m.fix.removed[1]) for m in self.mistakes["merge_spans"]]
        found += [(m.sentence, m.fix.added[1]) for m in self.mistakes["split_spans"]]
        categories = Counter(
            tree.get(piece.span, "no constituent")
            for sentence, piece in found
            if (tree := constituents(sentence))
        )
        return dict(categories.most_common())

    def examples(self) -> dict[str, list[Mistake]]:
        return {
            oracle: nsmallest(
                _EXAMPLES,
                {mistake.sentence.words: mistake for mistake in mistakes}.values(),
                key=lambda mistake: abs(len(mistake.sentence) - _EXAMPLE_LENGTH),
            )
            for oracle, mistakes in self.mistakes.items()
        }
