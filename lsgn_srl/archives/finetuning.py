"""Training an archive further on new data, which may bring new roles and senses."""

import copy
import os
import sys
from collections import Counter, defaultdict
from contextlib import redirect_stdout
from pathlib import Path
from unittest import mock

import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model

from lsgn_srl.archives.loading import Config, Loaded, load_archive, reader_config
from lsgn_srl.dataset_readers.readers import CorpusReader
from lsgn_srl.errors import SrlError
from lsgn_srl.files import PathLike
from lsgn_srl.models.bio_tagger import BioTagger
from lsgn_srl.models.predicate_detector import PredicateDetector
from lsgn_srl.models.span_graph import SpanGraph

# A pretrained transformer learns this much more slowly than the layers above it.
_ENCODER_RATE = 0.2


def _extended_vocabulary(vocab: Vocabulary, train: PathLike) -> Vocabulary:
    """New labels go after the old ones. Words stay as they are: new ones would have no vectors."""
    counter: dict[str, Counter[str]] = defaultdict(Counter)
    for instance in CorpusReader(token_indexers={}).read(train):
        instance.count_vocab_items(counter)
    extended = copy.deepcopy(vocab)
    for namespace, labels in counter.items():
        extended.add_tokens_to_namespace(list(labels), namespace)
    return extended


def _grown_model(start: Loaded, vocab: Vocabulary) -> Model:
    """New labels are new rows. Each starts as the mean of the old, which cannot beat them all."""
    model = Model.from_params(vocab=vocab, params=Params(start.config["model"]).duplicate())
    old = start.model.state_dict()
    for key, tensor in model.state_dict().items():
        if tensor.shape != old[key].shape:
            tensor[:] = old[key].mean(0)
        tensor[tuple(map(slice, old[key].shape))] = old[key]
    return model


def finetune(
    archive: PathLike | None,
    train: PathLike,
    folder: PathLike,
    *,
    dev: PathLike | None = None,
    epochs: int = 10,
    learning_rate: float = 5e-4,
    device: str | int = "cpu",
    encoder: PathLike | None = None,
) -> Path:
    """Returns the new archive: the best epoch on ``dev``, or without it the last."""
    folder = Path(folder)
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise SrlError(f"{folder}: already exists; name a new or empty folder")
    start = load_archive(archive, device=device, encoder=encoder)
    if not isinstance(start.model, SpanGraph | BioTagger | PredicateDetector):
        raise SrlError(f"{archive}: fine-tune an ensemble's or a pipeline's members, then bundle")
    vocab = _extended_vocabulary(start.model.vocab, train)
    # The starting point stays in the folder, where `allennlp train --recover` finds it.
    kept = (folder / "start").resolve()
    vocab.save_to_files(kept / "vocabulary")
    torch.save(_grown_model(start, vocab).state_dict(), kept / "weights.th")

    reader = reader_config(start.config) | {"type": "lsgn_corpus", "max_length": None}
    loader = {"type": "lsgn_loader", "batch_sampler": {"type": "lsgn_batches", "by_length": True}}
    weights = {"type": "pretrained", "weights_file_path": str(kept / "weights.th")}
    measure = "predicates" if isinstance(start.model, PredicateDetector) else "overall"
    encoder_group = [[r"\.transformer\."], {"lr": learning_rate * _ENCODER_RATE}]
    config: Config = {
        "train_data_path": str(Path(train).resolve()),
        **({"validation_data_path": str(Path(dev).resolve())} if dev else {}),
        "dataset_reader": reader,
        "vocabulary": {"type": "from_files", "directory": str(kept / "vocabulary")},
        "model": start.config["model"] | {"initializer": {"regexes": [[".*", weights]]}},
        "data_loader": loader,
        "validation_data_loader": loader,
        "trainer": {
            "num_epochs": epochs,
            "cuda_device": -1 if start.model.device.type == "cpu" else start.model.device.index,
            "grad_norm": 1.0,
            "optimizer": {"type": "adam", "lr": learning_rate, "parameter_groups": [encoder_group]},
            "validation_metric": f"+f1-measure-{measure}",
            "checkpointer": {"keep_most_recent_by_count": 1},
        },
    }
    params = Params(copy.deepcopy(config))
    params.to_file(str(folder / "config.json"))
    # Progress bars say enough: AllenNLP would log every setting to standard output.
    with redirect_stdout(sys.stderr), mock.patch.dict(os.environ, ALLENNLP_LOG_LEVEL="WARNING"):
        train_model(params, folder, recover=True)
    return folder / "model.tar.gz"
