"""Learning curves, from the folders that ``allennlp train`` writes."""

import json
from pathlib import Path

from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike


def learning_curve(folder: PathLike) -> dict[int, float]:
    """The dev F1 after each epoch, counted from 1. A detector's is that of its predicates."""
    epochs = {}
    for path in Path(folder).glob("metrics_epoch_*.json"):
        try:
            metrics = json.loads(path.read_text(encoding="utf-8"))
            epochs[int(metrics["epoch"]) + 1] = (
                float(metrics["validation_f1-measure-overall"]),
                float(metrics.get("validation_f1-measure-predicates", 0)),
            )
        except (ValueError, KeyError, TypeError):
            raise SrlError(f"{path}: no dev F1 here; was the run given dev data?") from None
    if not epochs:
        raise SrlError(f"{folder}: not a training folder with a finished epoch")
    column = 0 if any(overall for overall, _ in epochs.values()) else 1
    return {epoch: scores[column] for epoch, scores in sorted(epochs.items())}
