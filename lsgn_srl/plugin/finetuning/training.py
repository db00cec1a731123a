"""Training an archive further on new data, which may bring new roles and senses."""

import copy
import math
import os
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.nn.util import move_to_device
from allennlp.training import GradientDescentTrainer
from allennlp.training.callbacks import TrainerCallback

from lsgn_srl import formats
from lsgn_srl.formats.corpus import require_words
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import UTF_8, PathLike
from lsgn_srl.labelling.export_format import PRONOUNS_NAME, reader_config
from lsgn_srl.plugin.archives.loading import (
    Config,
    Loaded,
    load_archive,
    transformer_settings,
)
from lsgn_srl.plugin.archives.writing import write_beside_weights
from lsgn_srl.plugin.dataset_readers.example_field import ROLES
from lsgn_srl.plugin.finetuning.drift import engine_of, other_text, report_drift
from lsgn_srl.plugin.finetuning.growing import extended_vocabulary, grown_model
from lsgn_srl.plugin.finetuning.holding import Holding
from lsgn_srl.plugin.models.base import SrlModel, labels_of
from lsgn_srl.plugin.models.bio_tagger import BioTagger
from lsgn_srl.plugin.models.predicate_detector import PredicateDetector
from lsgn_srl.plugin.models.span_graph import SpanGraph
from lsgn_srl.plugin.modules.hub import ENCODER_FOLDER
from lsgn_srl.structures import Sentence, roles
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.renaming import spelling_clash, with_roles_renamed

# A pretrained transformer learns this much more slowly than the layers above it.
_ENCODER_RATE = 0.2
# It holds the starting point and a mark of the run's settings, until the run has finished.
_START = "start"
_EPOCHS, _SCORING_BATCH = 10, 32


@dataclass(frozen=True)
class Recipe:
    archive: PathLike | None
    train: PathLike
    dev: PathLike | None = None
    #: By default `_EPOCHS`, and for corrections as many as they need.
    epochs: int | None = None
    learning_rate: float = 5e-4
    seed: int = 0
    device: str | int = "cpu"
    encoder: PathLike | None = None
    encoding: str = UTF_8
    role_rules: Mapping[str, str] = field(default_factory=dict)
    format: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.learning_rate < math.inf:
            raise SrlError(f"the learning rate must be above 0, not {self.learning_rate}")

    def read(self, path: PathLike) -> list[Sentence]:
        sentences = require_words(formats.read(path, self.format, encoding=self.encoding))
        return [s for s in with_roles_renamed(sentences, self.role_rules) if s.words]


def _measure(model: SrlModel) -> str:
    return "f1-measure-" + ("predicates" if isinstance(model, PredicateDetector) else "overall")


@torch.no_grad()
def _f1(loaded: Loaded, gold: Sequence[Sentence]) -> float:
    model, ordered = loaded.model, sorted(gold, key=len)
    for first in range(0, len(ordered), _SCORING_BATCH):
        batch = [Example(s, labelled=True) for s in ordered[first : first + _SCORING_BATCH]]
        model(**move_to_device(loaded.reader.batch(batch, model.vocab), model.device))
    return 100 * model.get_metrics(reset=True)[_measure(model)]


class _Holder(TrainerCallback):
    """Adds the hold's gradient to that of each batch."""

    def __init__(self, folder: Path, holding: Holding) -> None:
        super().__init__(str(folder))
        self._holding, self._first_loss = holding, math.inf

    def on_epoch(self, trainer: Any, metrics: dict[str, Any], epoch: int, **_: Any) -> None:
        if math.isinf(self._first_loss):
            self._first_loss = metrics["training_loss"]
        if 3 * epoch >= trainer._num_epochs and 3 * metrics["training_loss"] > self._first_loss:
            self._holding.ease()

    def on_backward(self, trainer: Any, *_: Any, **__: Any) -> bool:
        self._holding.loss(trainer.model).backward()
        return False


def _config(recipe: Recipe, start: Loaded, kept: Path, holding: Holding | None) -> Config:
    reader = reader_config(start.config) | {"type": "lsgn_corpus", "max_length": None}
    reader |= {"encoding": recipe.encoding, "role_rules": dict(recipe.role_rules)}
    reader |= {"trees": None, "names": None, "annotations": None, "shard_by_file": False}
    reader["format"] = recipe.format
    loader = {"type": "lsgn_loader", "batch_sampler": {"type": "lsgn_batches", "by_length": True}}
    weights = {"type": "pretrained", "weights_file_path": str(kept / "weights.th")}
    encoder_group = [[r"\.transformer\."], {"lr": recipe.learning_rate * _ENCODER_RATE}]
    # From a few sentences, the small layers above the encoder would learn a rule for all verbs.
    rate = recipe.learning_rate * (1 - (holding.strength / 2 if holding else 0))
    model = copy.deepcopy(start.config["model"]) | {"initializer": {"regexes": [[".*", weights]]}}
    for settings in transformer_settings(model):  # It is slow on a CPU without the instructions.
        settings.pop("train_in_bfloat16", None)
    return {
        **dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), recipe.seed),
        "train_data_path": os.path.abspath(recipe.train),
        **({"validation_data_path": os.path.abspath(recipe.dev)} if recipe.dev else {}),
        "include_in_archive": [ENCODER_FOLDER, PRONOUNS_NAME],
        "dataset_reader": reader,
        "vocabulary": {"type": "from_files", "directory": str(kept / "vocabulary")},
        "model": model,
        "data_loader": loader,
        "validation_data_loader": loader,
        "trainer": {
            "num_epochs": recipe.epochs or _EPOCHS,
            "cuda_device": -1 if start.model.device.type == "cpu" else start.model.device.index,
            "grad_norm": 1.0,
            "optimizer": {
                "type": "adam",
                "lr": rate,
                "parameter_groups": [encoder_group],
            },
            "validation_metric": "+" + _measure(start.model),
            "checkpointer": {"keep_most_recent_by_count": 1},
        },
    }


@contextmanager
def _with_hold(folder: Path, holding: Holding | None) -> Iterator[None]:
    """A config cannot carry an object, and AllenNLP builds its trainer from nothing else."""
    train = GradientDescentTrainer.train

    def held(trainer: Any) -> Any:
        trainer._callbacks += [_Holder(folder, holding)] if holding else []
        return train(trainer)

    with patch.object(GradientDescentTrainer, "train", held):
        yield


@contextmanager
def quietly() -> Iterator[None]:
    """Progress bars say enough: AllenNLP would log every setting to standard output."""
    before = os.environ.get("ALLENNLP_LOG_LEVEL")
    os.environ["ALLENNLP_LOG_LEVEL"] = before or "WARNING"
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        if before is None:
            del os.environ["ALLENNLP_LOG_LEVEL"]


def _is_unfinished(folder: Path, mark: str) -> bool:
    """Whether the folder holds this very run, cut short. A folder with anything else is refused."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return False
    if (folder / _START / mark).exists():
        return True
    other = (
        "holds an unfinished run of other data or settings"
        if (folder / _START).exists()
        else "already exists"
    )
    raise SrlError(f"{folder}: {other}; name a new or empty folder")


def finetune(recipe: Recipe, folder: PathLike, report: Callable[[str], None]) -> Path:
    """Returns the new archive: the best epoch on ``dev``, or without it the last."""
    train = recipe.read(recipe.train)
    if not any(sentence.frames for sentence in train):
        raise SrlError(f"{recipe.train}: no sentence has a frame to learn from")
    gold = recipe.read(recipe.dev) if recipe.dev else train
    folder, kept = Path(folder), Path(folder, _START).resolve()
    mark = sha256(repr((recipe, train, gold)).encode(errors="backslashreplace")).hexdigest()
    is_resumed = _is_unfinished(folder, mark)
    start = load_archive(recipe.archive, device=recipe.device, encoder=recipe.encoder)
    if not isinstance(start.model, SpanGraph | BioTagger | PredicateDetector):
        raise SrlError(
            f"{recipe.archive}: fine-tune an ensemble's or a pipeline's members, then bundle"
        )

    vocab = extended_vocabulary(start.model.vocab, train)
    known = labels_of(start.model.vocab, ROLES)
    new = [role for role in labels_of(vocab, ROLES)[len(known) :] if not roles.is_verb(role)]
    if clash := spelling_clash({"the model": known, "the data": new}):
        report(clash)
    report(f"new roles: {', '.join(new) or 'none'}")
    data = "dev" if recipe.dev else "the training data"
    report(f"F1 on {data} before: {(f1_before := _f1(start, gold)):.2f}")

    practice, probe = other_text()
    is_held = isinstance(start.model, SpanGraph) and not start.model.needs_predicates
    holding = Holding(start, practice, train) if is_held else None
    params = Params(_config(recipe, start, kept, holding))
    if is_resumed:
        report("resuming the unfinished run")
    else:
        with outputs.scratch_beside(folder) as scratch:  # The folder appears whole or not at all.
            made = scratch / "run"
            vocab.save_to_files(made / _START / "vocabulary")
            write_beside_weights(start, made)
            torch.save(
                grown_model(start, vocab, made, train).state_dict(), made / _START / "weights.th"
            )
            (made / _START / mark).touch()
            params.to_file(str(made / "config.json"))
            made.replace(folder.resolve())
    with quietly(), _with_hold(folder, holding):
        train_model(params, folder, recover=True)
    archive = folder / "model.tar.gz"
    tuned = load_archive(archive, device=recipe.device)
    report(f"F1 on {data} after: {(f1_after := _f1(tuned, gold)):.2f}")
    if f1_after < f1_before:
        report(f"warning: on {data}, the new model is worse than the one that it started from")
    if is_held:
        report_drift(engine_of(start).label([*map(Example, probe)]), engine_of(tuned), report)
    for spare in [*folder.glob("*.th"), *folder.glob(outputs.SCRATCH_PREFIX + "*"), kept]:
        shutil.rmtree(spare) if spare.is_dir() else spare.unlink()
    return archive
