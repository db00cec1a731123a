"""The steps that the recipes share. Each is skipped once its file or folder is whole."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable, Sequence
from pathlib import Path

import lsgn_srl
from lsgn_srl import bundled
from lsgn_srl.formats import ewt
from lsgn_srl.formats.corpus import read_sentences
from lsgn_srl.io import files, outputs
from lsgn_srl.labelling.export_format import PRONOUNS_NAME
from recipes import pronouns
from recipes.denials import write_denials

#: The commit whose models are the start of today's.
RELEASE = "0d5282e"
_CONFIGS = Path(__file__).with_name("configs")
_CLONE = Path(__file__).parents[1]
_DENIALS = 6_000
_REHEARSED_LINES = 20


def _unpack(archive: Path, folder: Path) -> None:
    with outputs.scratch_beside(folder) as scratch, tarfile.open(archive) as members:
        members.extractall(scratch / "unpacked", filter="data")
        (scratch / "unpacked").rename(folder)


def add_folders(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    add = parser.add_argument
    add("work", type=Path, help="a folder for every step; the model ends up in its folder `model`")
    add("--release", type=Path, help=f"lsgn_srl/bundled at {RELEASE} (default: from git)")
    return parser


def released(model: str, options: argparse.Namespace) -> Path:
    """The folder of a model as it was released."""
    options.work.mkdir(parents=True, exist_ok=True)
    folder: Path = options.release or options.work.resolve() / "release"
    if not options.release and not folder.exists():
        with outputs.scratch_beside(folder) as scratch:
            archive = scratch / "release.tar"
            command = ["git", "archive", f"{RELEASE}:lsgn_srl/bundled", "-o", str(archive)]
            subprocess.run(command, cwd=_CLONE, check=True)
            _unpack(archive, folder)
    return folder / bundled.NAMED[model].name


def _options(description: str | None, arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = add_folders(argparse.ArgumentParser(description=description))
    add = parser.add_argument
    add("--text", required=True, help="unlabelled English, one sentence a line")
    add("--names", required=True, help="sentences with BIO tags for their names")
    add("--coreference", nargs=2, metavar=("TRAIN", "DEV"), help="for the scorer of pronouns")
    add("--propbank", default=ewt.PROPBANK_URL, help="as for `lsgn-srl prepare-ewt`")
    add("--ud", default=ewt.UD_URL, help="the same")
    add("--ratings", default=ewt.RATINGS_URL, help="the same")
    add("--teacher", default="accurate", help="the model that labels the text (default: accurate)")
    add("--bfloat16", action="store_true", help="faster on a CPU that has such instructions")
    add("--threads", type=int, default=os.cpu_count())
    add("--rehearse", action="store_true", help="one epoch, and a few lines of the text")
    return parser.parse_args(arguments)


class Recipe:
    def __init__(self, description: str | None, arguments: Sequence[str] | None = None) -> None:
        self.options = _options(description, arguments)
        self.work: Path = self.options.work.resolve()
        self.work.mkdir(parents=True, exist_ok=True)

    def _made(self, name: str, make: Callable[[Path], object]) -> Path:
        if not (path := self.work / name).exists():
            print(f"making {path}", flush=True)
            make(path)
        return path

    def _run(self, *arguments: object, **settings: object) -> None:
        """A command of its own process, which gives its memory back."""
        settings["OMP_NUM_THREADS"] = self.options.threads
        subprocess.run(
            [sys.executable, "-m", "lsgn_srl", *map(str, arguments)],
            env=os.environ | {name: str(value) for name, value in settings.items()},
            check=True,
        )

    def _count(self, lines: int) -> int:
        return _REHEARSED_LINES if self.options.rehearse else lines

    def corpus(self) -> Path:
        sources = {name: getattr(self.options, name) for name in ("propbank", "ud", "ratings")}
        last = self._made(
            "ewt/dev.conllu", lambda p: ewt.prepare(p.parent, splits=["train", "dev"], **sources)
        )
        return last.parent

    def unpacked(self, archive: Path, name: str) -> Path:
        return self._made(name, lambda folder: _unpack(archive, folder))

    def start(self, model: str) -> Path:
        """A released model's whole weights and vocabulary."""
        return self.unpacked(self.packed("start", "bundle", released(model, self.options)), "start")

    def packed(self, name: str, *command: object) -> Path:
        """What `lsgn-srl bundle` or `lsgn-srl export` writes."""
        return self._made(f"{name}.tar.gz", lambda path: self._run(*command, "-o", path))

    def denials(self) -> Path:
        def make(path: Path) -> None:
            parser = released("fast", self.options)
            engine = lsgn_srl.load(parser, threads=self.options.threads).engine
            treebank = list(read_sentences(self.corpus() / "train.conllu", "conllu", files.UTF_8))
            lines = [line.text for line in files.read_lines(self.options.text)]
            write_denials(engine, treebank, lines, self._count(_DENIALS), path)

        return self._made("denials.conllu", make)

    def taught(self, lines: int) -> Path:
        """`teach` goes on by itself from the parts that it has."""
        teacher = self.packed("teacher", "export", self.options.teacher, "--precision", "int8")
        choice = (
            "--lines",
            self._count(lines),
            "--model",
            teacher,
            "--threads",
            self.options.threads,
        )
        self._run("teach", self.options.text, *choice, "-o", self.work / "taught")
        return self.work / "taught"

    def _train(self, name: str, config: Path, **settings: object) -> Path:
        def make(archive: Path) -> None:
            mode = "--recover" if any(archive.parent.glob("training_state_*")) else "--force"
            overrides = json.dumps({"trainer.num_epochs": 1} if self.options.rehearse else {})
            flags = "-s", archive.parent, mode, "-o", overrides, "--file-friendly-logging"
            self._run("train", config, *flags, **settings)
            (archive.parent / "finished").touch()

        # A run that is interrupted leaves an archive too.
        finished = self._made(f"{name}/finished", lambda p: make(p.with_name("model.tar.gz")))
        return finished.with_name("model.tar.gz")

    def trained(self, config: str, **settings: object) -> Path:
        return self._train(
            f"{config}_run",
            _CONFIGS / f"{config}.jsonnet",
            SRL_TRAIN=self.corpus() / "train.gold_conll",
            SRL_DEV=self.corpus() / "dev.gold_conll",
            SRL_TREES=self.corpus() / "train.conllu",
            SRL_NAMES=self.options.names,
            SRL_DENIALS=self.denials(),
            SRL_BFLOAT16="yes" if self.options.bfloat16 else "no",
            **settings,
        )

    def pronoun_scorer(self, export: Path, vector_dim: int) -> Path:
        if not self.options.coreference:
            sys.exit("the scorer of pronouns needs --coreference")
        train, dev = self.work / "mentions/train", self.work / "mentions/dev"
        engine = lsgn_srl.load(export, threads=self.options.threads).engine
        for documents, folder in zip(self.options.coreference, (train, dev), strict=True):
            pronouns.write_mentions(engine, documents, folder)
        config = bundled.CONFIGS / "pronouns/english.jsonnet"
        archive = self._train(
            "pronouns_run", config, SRL_TRAIN=train, SRL_DEV=dev, SRL_VECTOR_DIM=vector_dim
        )
        return self._made(PRONOUNS_NAME, lambda path: pronouns.export(archive, dev, path))

    def ship(self, archive: Path, pronoun_scorer: Path | None = None) -> None:
        """Its config loses what concerns this machine alone."""
        folder = self.unpacked(archive, "model")
        config = json.loads((folder / "config.json").read_text())
        for name in ("trees", "names"):
            config["dataset_reader"].pop(name, None)
        for embedder in config["model"]["text_field_embedder"]["token_embedders"].values():
            embedder.pop("train_in_bfloat16", None)
        with outputs.writing(folder / "config.json") as stream:
            stream.write(json.dumps(config, indent=2) + "\n")
        if pronoun_scorer is not None:
            shutil.copy(pronoun_scorer, folder / PRONOUNS_NAME)
        print(f"{folder} is the model")
