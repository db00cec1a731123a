"""The official metric, as AllenNLP's trainer reads it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import torch.distributed
from allennlp.common.util import is_distributed
from allennlp.training.metrics import Metric

from lsgn_srl.scoring import Counts, Scores
from lsgn_srl.structures import Frame


def _rates(counts: Counts, name: str) -> dict[str, float]:
    return {
        f"precision-{name}": counts.precision,
        f"recall-{name}": counts.recall,
        f"f1-measure-{name}": counts.f1,
    }


def _of_all_ranks(own: Any) -> list[Any]:
    shares: list[Any] = [None] * torch.distributed.get_world_size()
    torch.distributed.all_gather_object(shares, own)
    return shares


class SrlMetric(Metric):
    def __init__(self) -> None:
        self.scores = Scores()

    def __call__(self, gold: Sequence[Frame], predicted: Sequence[Frame]) -> None:
        self.scores.add(gold, predicted)

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        """Ranks add up their counts on ``reset``, the one call that all of them make together."""
        scores = self.scores
        if reset and is_distributed():
            scores = Scores()
            for share in _of_all_ranks(self.scores):
                scores.merge(share)
        overall = scores.overall
        metrics = _rates(overall, "overall")
        if reset:
            self.reset()
            metrics |= _rates(scores.predicates, "predicates")
            metrics["recall-predicates-with-arguments"] = scores.predicates_with_arguments.recall
            metrics["complete-predicates"] = scores.complete
            metrics |= {**vars(overall), "sentences": scores.sentences}
            if scores.senses != Counts():
                metrics["sense-accuracy"] = scores.senses.recall
        return metrics

    def reset(self) -> None:
        self.scores = Scores()


class ShareMetric(Metric):
    """Named metrics, each the sum of what was right over the sum of what was asked."""

    def __init__(self) -> None:
        self.reset()

    def __call__(self, shares: Iterable[tuple[str, float, float]]) -> None:
        self._shares += (share for share in shares if share[2])

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        ranks = _of_all_ranks(self._shares) if reset and is_distributed() else [self._shares]
        rights: dict[str, float] = defaultdict(float)
        totals: dict[str, float] = defaultdict(float)
        for name, right, total in (share for rank in ranks for share in rank):
            rights[name] += right
            totals[name] += total
        if reset:
            self.reset()
        return {name: rights[name] / total for name, total in sorted(totals.items())}

    def reset(self) -> None:
        self._shares: list[tuple[str, float, float]] = []
