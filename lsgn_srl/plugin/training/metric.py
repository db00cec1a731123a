"""The official metric, as AllenNLP's trainer reads it."""

from collections.abc import Sequence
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


class SrlMetric(Metric):
    def __init__(self) -> None:
        self.scores = Scores()

    def __call__(self, gold: Sequence[Frame], predicted: Sequence[Frame]) -> None:
        self.scores.add(gold, predicted)

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        """Ranks add up their counts on ``reset``, the one call that all of them make together."""
        scores = self.scores
        if reset and is_distributed():
            shares: list[Any] = [None] * torch.distributed.get_world_size()
            torch.distributed.all_gather_object(shares, scores)
            scores = Scores()
            for share in shares:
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
