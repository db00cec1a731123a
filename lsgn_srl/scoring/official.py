"""What ``srl-eval.pl`` counts, in Python.

An argument is correct if its predicate's position, its role and all of its pieces match. The script
ignores predicted predicates that the gold data lacks; here their arguments count as excess, which
equals running it both ways and taking the recall of each run, as both papers do.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lsgn_srl.scoring.alignment import paired_frames, paired_sentences
from lsgn_srl.structures import Frame, Sentence, Span, roles
from lsgn_srl.structures.renaming import spelling_clash


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


@dataclass(frozen=True)
class Counts:
    correct: int = 0
    excess: int = 0
    missed: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.excess + other.excess, self.missed + other.missed
        )

    @property
    def precision(self) -> float:
        return ratio(self.correct, self.correct + self.excess)

    @property
    def recall(self) -> float:
        return ratio(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float:
        return ratio(2 * self.correct, 2 * self.correct + self.excess + self.missed)

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "precision": self.precision, "recall": self.recall, "f1": self.f1}


CORRECT, EXCESS, MISSED = Counts(correct=1), Counts(excess=1), Counts(missed=1)


class WholeArgument(NamedTuple):
    """An argument with its continuations."""

    role: str
    spans: tuple[Span, ...]


def whole_arguments(frame: Frame | None) -> list[WholeArgument]:
    """``C-X`` joins the latest ``X`` before it, and becomes an ``X`` if there is none."""
    merged: list[WholeArgument] = []
    latest: dict[str, int] = {}
    for piece in frame.arguments if frame else ():
        base = roles.continued(piece.role)
        if base in latest:
            merged[latest[base]] = WholeArgument(base, (*merged[latest[base]].spans, piece.span))
        else:
            latest[base or piece.role] = len(merged)
            merged.append(WholeArgument(base or piece.role, (piece.span,)))
    return merged


def judge(gold: Frame | None, predicted: Frame | None) -> list[tuple[WholeArgument, Counts]]:
    """Each argument of one predicate, as `CORRECT`, `EXCESS` or `MISSED`."""
    wanted, found = Counter(whole_arguments(gold)), Counter(whole_arguments(predicted))
    groups = ((wanted & found, CORRECT), (found - wanted, EXCESS), (wanted - found, MISSED))
    return [(argument, verdict) for group, verdict in groups for argument in group.elements()]


def detection(in_gold: object, in_predicted: object) -> Counts:
    if in_gold:
        return CORRECT if in_predicted else MISSED
    return EXCESS if in_predicted else Counts()


@dataclass
class Scores:
    """Running totals, which add up across processes."""

    labels: dict[str, Counts] = field(default_factory=lambda: defaultdict(Counts))
    predicates: Counts = Counts()
    #: Gold predicates that have arguments: correct if any frame was predicted there.
    predicates_with_arguments: Counts = Counts()
    #: Rolesets, where both sides name one.
    senses: Counts = Counts()
    complete_predicates: int = 0
    complete_sentences: int = 0
    sentences: int = 0

    def add(self, gold: Sequence[Frame], predicted: Sequence[Frame]) -> None:
        """Count the frames of one sentence."""
        self.sentences += 1
        is_complete = True
        for one, two in paired_frames(gold, predicted):
            verdicts = judge(one, two)
            for argument, verdict in verdicts:
                self.labels[argument.role] += verdict
            self.predicates += detection(one, two)
            if one and one.arguments:
                self.predicates_with_arguments += detection(one, two)
            if not all(verdict is CORRECT for _, verdict in verdicts):
                is_complete = False
            elif one:
                self.complete_predicates += 1
            if one and two and one.roleset and two.roleset:
                self.senses += CORRECT if one.roleset == two.roleset else MISSED
        self.complete_sentences += is_complete

    def merge(self, other: "Scores") -> None:
        for role, counts in other.labels.items():
            self.labels[role] += counts
        for name, value in vars(other).items():
            if name != "labels":
                setattr(self, name, getattr(self, name) + value)

    @property
    def overall(self) -> Counts:
        return sum(self.labels.values(), Counts())

    @property
    def complete(self) -> float:
        """The share of gold predicates with no excess and no missed argument."""
        return ratio(self.complete_predicates, self.predicates.correct + self.predicates.missed)

    @property
    def gold_roles(self) -> list[str]:
        return [role for role, counts in self.labels.items() if counts.correct or counts.missed]

    @property
    def spelling_clash(self) -> str | None:
        return spelling_clash({"the gold data": self.gold_roles, "the predictions": self.labels})

    def to_json(self) -> dict[str, Any]:
        return {
            "overall": self.overall.to_json(),
            "labels": {role: self.labels[role].to_json() for role in sorted(self.labels)},
            "predicates": self.predicates.to_json(),
            "predicates_with_arguments_recall": self.predicates_with_arguments.recall,
            "complete_predicates": self.complete,
            "complete_sentences": ratio(self.complete_sentences, self.sentences),
            "sense_accuracy": self.senses.recall if self.senses != Counts() else None,
            "sentences": self.sentences,
        }


def score(gold: Iterable[Sentence], predicted: Iterable[Sentence]) -> Scores:
    """Score two corpora of the same sentences, in the same order."""
    scores = Scores()
    for one, two in paired_sentences(gold, predicted):
        scores.add(one.frames, two.frames)
    return scores
