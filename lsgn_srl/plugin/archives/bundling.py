"""Writing one self-contained archive from trained ones."""

import warnings
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import torch
from allennlp.common import Params
from allennlp.models import Model

from lsgn_srl.io.errors import SrlError, SrlWarning
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.export_format import reader_config
from lsgn_srl.plugin.archives.loading import Config, Loaded, load_archive
from lsgn_srl.plugin.archives.writing import new_archive
from lsgn_srl.plugin.models import weights
from lsgn_srl.plugin.models.ensemble import shared_roles
from lsgn_srl.plugin.models.member import joint_vocabulary
from lsgn_srl.plugin.models.pipeline import check_stages
from lsgn_srl.plugin.models.predicate_detector import PredicateDetector
from lsgn_srl.structures.renaming import spelling_clash


def _combine(kind: str, members: Mapping[str, Loaded]) -> Loaded:
    entries = {
        name: {
            "name": name,
            "model": member.config["model"],
            "dataset_reader": reader_config(member.config),
        }
        for name, member in members.items()
    }
    last = list(members.values())[-1]
    if kind == "lsgn_ensemble":
        entries = {"members": entries, "decoding": last.config["model"].get("decoding")}
    config: Config = {
        "model": {"type": kind, **entries},
        "dataset_reader": {
            "type": "lsgn_corpus",
            "token_indexers": {},
            "language": last.reader.language,
        },
        "validation_data_loader": {"batch_sampler": {"type": "lsgn_batches", "by_length": True}},
    }
    vocab = joint_vocabulary({name: member.model.vocab for name, member in members.items()})
    model = Model.from_params(vocab=vocab, params=Params(config["model"]).duplicate())
    for name, member in members.items():
        holder = model.members[name] if kind == "lsgn_ensemble" else model.get_submodule(name)
        holder.model.load_state_dict(member.model.state_dict())
    return Loaded(model, last.reader, config)


def _check_roles(taggers: Mapping[str, Any]) -> None:
    """Folds can differ in a rare role, but not in how they spell one."""
    shared = shared_roles(taggers)
    own = {path: model.decoder.roles for path, model in taggers.items()}
    for pair in combinations(own.items(), 2):
        if clash := spelling_clash(dict(pair)):
            raise SrlError(f"{clash} before training")
    if lost := sorted(set().union(*own.values()) - {*shared}):
        message = f"the members' roles differ, so the ensemble cannot give {', '.join(lost)}"
        warnings.warn(message, SrlWarning, stacklevel=2)


def _assemble(archives: Sequence[PathLike]) -> Loaded:
    """Taggers make an ensemble; a detector and whatever else there is make a pipeline."""
    loaded = [(str(path), load_archive(path)) for path in archives]
    if len(loaded) == 1:
        return loaded[0][1]
    detectors = [item for item in loaded if isinstance(item[1].model, PredicateDetector)]
    taggers = [item for item in loaded if not isinstance(item[1].model, PredicateDetector)]
    if len(detectors) > 1:
        raise SrlError(f"{detectors[1][0]}: a second predicate detector, and a pipeline has one")
    tagger = taggers[0][1]
    if len(taggers) > 1:
        _check_roles({path: member.model for path, member in taggers})
        tagger = _combine("lsgn_ensemble", {f"tagger{i}": t for i, (_, t) in enumerate(taggers, 1)})
    if not detectors:
        return tagger
    check_stages(detectors[0][1].model, tagger.model)
    return _combine("lsgn_pipeline", {"detector": detectors[0][1], "tagger": tagger})


def bundle(archives: Sequence[PathLike], output: PathLike, *, compact: bool = False) -> None:
    loaded = _assemble(archives)
    with new_archive(loaded, output, inputs=archives) as folder:
        if compact:
            weights.save_compact(loaded.model, folder)
        else:
            torch.save(loaded.model.state_dict(), folder / "weights.th")
