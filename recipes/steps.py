"""The steps that the recipes of the bundled models share."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import lsgn_srl
from lsgn_srl import bundled, formats
from lsgn_srl.formats import ewt
from lsgn_srl.formats.corpus import read_sentences
from lsgn_srl.io import files, outputs
from lsgn_srl.labelling.export_format import PRONOUNS_NAME
from recipes import pronouns
from recipes.copies import write_copies
from recipes.implicatives import write_implicatives
from recipes.work import Work

#: The commit whose models are the start of today's.
RELEASE = "9aa6c53"
_CONFIGS = Path(__file__).with_name("configs")
_CLONE = Path(__file__).parents[1]
_IMPLICATIVES, _COPIES = 2_000, 6_000


def _unpack(archive: Path, folder: Path) -> None:
    with outputs.scratch_beside(folder) as scratch, tarfile.open(archive) as members:
        members.extractall(scratch / "unpacked", filter="data")
        (scratch / "unpacked").rename(folder)


def _write_mean(archives: Sequence[Path], folder: Path) -> None:
    """An unpacked archive with the mean of their weights (Wortsman et al. 2022)."""
    import torch

    states = [torch.load(one.with_name("best.th"), map_location="cpu") for one in archives]
    mean = dict(states[0])
    for key, first in states[0].items():
        # Frozen weights stay as they are: a sum drops the sign of a zero, and fails the checksum.
        if not all(torch.equal(first, state[key]) for state in states):
            mean[key] = (
                torch.stack([state[key] for state in states]).double().mean(0).to(first.dtype)
            )
    with outputs.scratch_beside(folder) as scratch:
        _unpack(archives[0], scratch / "mean")
        torch.save(mean, scratch / "mean/weights.th")
        (scratch / "mean").rename(folder)


def add_folders(parser: argparse.ArgumentParser, commit: str) -> argparse.ArgumentParser:
    add = parser.add_argument
    add("work", type=Path, help="a folder for every step; the model ends up in its folder `model`")
    add("--release", type=Path, help=f"lsgn_srl/bundled at {commit} (default: from git)")
    parser.set_defaults(commit=commit)
    return parser


def released(model: str, options: argparse.Namespace) -> Path:
    """The folder of a model as it was released."""
    options.work.mkdir(parents=True, exist_ok=True)
    folder: Path = options.release or options.work.resolve() / "release"
    if not options.release and not folder.exists():
        with outputs.scratch_beside(folder) as scratch:
            archive = scratch / "release.tar"
            command = ["git", "archive", f"{options.commit}:lsgn_srl/bundled", "-o", str(archive)]
            subprocess.run(command, cwd=_CLONE, check=True)
            _unpack(archive, folder)
    return folder / bundled.NAMED[model].name


def parser_of(description: str | None) -> argparse.ArgumentParser:
    parser = add_folders(argparse.ArgumentParser(description=description), RELEASE)
    add = parser.add_argument
    both: Any = {"nargs": 2, "metavar": ("TRAIN", "DEV"), "type": os.path.abspath}
    add("--names", required=True, help="sentences with BIO tags for their names", **both)
    add("--claims", required=True, help="sentences with their claims", **both)
    add("--coreference", help="documents with chains, for the scorer of pronouns", **both)
    add("--actors", help="articles whose mentions have names, for the same", **both)
    add("--propbank", default=ewt.PROPBANK_URL, help="as for `lsgn-srl prepare-ewt`")
    add("--ud", default=ewt.UD_URL, help="the same")
    add("--ratings", default=ewt.RATINGS_URL, help="the same")
    add("--device", choices=("cpu", "cuda"), default="cpu")
    add("--bfloat16", action="store_true", help="faster on a CPU that has such instructions")
    add("--threads", type=int, default=os.cpu_count())
    add("--overrides", type=json.loads, default={}, help="of the config, as for `allennlp train`")
    add("--rehearse", action="store_true", help="a few batches, and a few lines of the text")
    return parser


class Recipe(Work):
    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__(options.work, options.threads, options.rehearse)
        self.options = options

    def corpus(self) -> Path:
        sources = {name: getattr(self.options, name) for name in ("propbank", "ud", "ratings")}
        last = self.made(
            "ewt/dev.conllu", lambda p: ewt.prepare(p.parent, splits=["train", "dev"], **sources)
        )
        return last.parent

    def unpacked(self, archive: Path, name: str) -> Path:
        return self.made(name, lambda folder: _unpack(archive, folder))

    def start(self, model: str) -> Path:
        """A released model's whole weights and vocabulary."""
        return self.unpacked(self.packed("start", "bundle", released(model, self.options)), "start")

    def side_by_side(self, step: Callable[[Any], Path], items: Iterable[Any]) -> list[Path]:
        """On a GPU, several processes keep it busy. On a CPU they take turns."""
        if self.options.device != "cuda":
            return [*map(step, items)]
        with ThreadPoolExecutor(self.options.threads) as pool:
            return list(pool.map(step, items))

    def implicatives(self) -> Path:
        treebank = read_sentences(self.corpus() / "train.conllu", "conllu", files.UTF_8)
        count = self.count(_IMPLICATIVES)
        return self.made("implicatives.jsonl", lambda p: write_implicatives(treebank, count, p))

    def copies(self) -> Path:
        gold, count = formats.read(self.corpus() / "train.gold_conll"), self.count(_COPIES)
        return self.made("copies.jsonl", lambda path: write_copies(list(gold), count, path))

    def trained(self, config: str, runs: int, **settings: object) -> Path:
        """The mean of the weights of runs that start alike, and see the data in other orders."""
        settings |= {
            "SRL_TRAIN": self.corpus() / "train.gold_conll",
            "SRL_DEV": self.corpus() / "dev.gold_conll",
            "SRL_CORPUS": self.corpus(),
            **dict(zip(("SRL_NAMES", "SRL_NAMES_DEV"), self.options.names, strict=True)),
            **dict(zip(("SRL_CLAIMS", "SRL_CLAIMS_DEV"), self.options.claims, strict=True)),
            "SRL_IMPLICATIVES": self.implicatives(),
            "SRL_COPIES": self.copies(),
            "SRL_DEVICE": self.options.device,
            "SRL_BFLOAT16": "yes" if self.options.bfloat16 else "no",
            "OMP_NUM_THREADS": 1 if self.options.device == "cuda" else self.options.threads,
        }

        def train(run: int) -> Path:
            path, overrides = _CONFIGS / f"{config}.jsonnet", self.options.overrides
            return self.train(f"run_{run}", path, overrides, SRL_RUN=run, **settings)

        def make(mean: Path) -> None:
            _write_mean(self.side_by_side(train, range(1 if self.options.rehearse else runs)), mean)

        return self.made("mean", make)

    def for_labelling(self, trained: Path, settings: Mapping[str, Any]) -> Path:
        """A copy with the settings that act only at prediction, and without local paths."""

        def make(folder: Path) -> None:
            config = json.loads((trained / "config.json").read_text())
            config["model"] |= settings
            config["model"].pop("initializer", None)
            for name in "dataset_reader", "validation_dataset_reader":
                for setting in "annotations", "shard_by_file":
                    config[name].pop(setting, None)
            config["data_loader"] = {
                key: config["data_loader"][key] for key in ("type", "batch_sampler")
            }
            for name in "cuda_device", "use_amp":
                config["trainer"].pop(name, None)
            for embedder in config["model"]["text_field_embedder"]["token_embedders"].values():
                embedder.pop("train_in_bfloat16", None)
            with outputs.scratch_beside(folder) as scratch:
                shutil.copytree(trained, scratch / "copy")
                (scratch / "copy/config.json").write_text(json.dumps(config, indent=2) + "\n")
                (scratch / "copy").rename(folder)

        return self.made("for_labelling", make)

    def require_coreference(self) -> None:
        """The steps before this want a GPU, and those after it do not."""
        if not self.options.coreference:
            sys.exit("the model is trained; to go on to its scorer of pronouns, give --coreference")

    def pronoun_scorer(self, export: Path, vector_dim: int) -> Path:
        train, dev = self.work / "mentions/train", self.work / "mentions/dev"
        engine = lsgn_srl.load(export, threads=self.options.threads).engine
        for splits in filter(None, (self.options.coreference, self.options.actors)):
            for documents, folder in zip(splits, (train, dev), strict=True):
                pronouns.write_mentions(engine, documents, folder)
        config = bundled.CONFIGS / "pronouns/english.jsonnet"
        archive = self.train(
            "pronouns_run", config, {}, SRL_TRAIN=train, SRL_DEV=dev, SRL_VECTOR_DIM=vector_dim
        )
        return self.made(PRONOUNS_NAME, lambda path: pronouns.export(archive, dev, path))

    def ship(self, archive: Path, pronoun_scorer: Path) -> None:
        folder = self.unpacked(archive, "model")
        shutil.copy(pronoun_scorer, folder / PRONOUNS_NAME)
        print(f"{folder} is the model")
