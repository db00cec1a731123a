"""What fine-tuning costs on a dev set, and whether it still learns a whole new set of roles."""

import argparse
import random
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import lsgn_srl
from benchmarks.speed.startup import LSGN_SRL
from lsgn_srl import formats
from lsgn_srl.scoring import score
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.renaming import with_roles_renamed

_README = [
    "1 Lena sold the boat . ||| B-SELLER B-V B-ARG1 I-ARG1 O\n",
    "1 Omar sold a goat today . ||| B-SELLER B-V B-ARG1 I-ARG1 B-ARGM-TMP O\n",
]
_SENTENCES = 500


def _f1(model: Path | str, gold: Sequence[Sentence]) -> str:
    answers = lsgn_srl.load(model).engine.label([*map(Example, gold)])
    return f"{score(gold, answers).overall.f1:.2%}"


def _report(data: Path, dev: Sequence[Sentence], *flags: str) -> None:
    run, export = data.with_suffix(""), data.with_suffix(".tar.gz")
    for command in ["finetune", data, run, *flags], ["export", run, "-o", export]:
        precision = ["--precision", "int8"] if export in command else []
        subprocess.run([*LSGN_SRL, *command, *precision], check=True, capture_output=True)
    taught = _f1(export, list(formats.read(data)))
    print(f"{data.stem}: F1 {taught} on what was taught, and {_f1(export, dev)} on dev", flush=True)


def _renamed(sentences: Iterable[Sentence]) -> list[Sentence]:
    roles = {a.role for s in sentences for f in s.frames for a in f.arguments}
    rules = {role: f"MY{role}" for role in roles if role[:2] not in ("C-", "R-")}
    return list(with_roles_renamed(sentences, rules))


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.quality.finetuning", description=__doc__)
    parser.add_argument("train")
    parser.add_argument("dev")
    options = parser.parse_args()
    dev = list(formats.read(options.dev))
    some = random.Random(0).sample(list(formats.read(options.train)), _SENTENCES)
    print(f"at the start: F1 {_f1('fast', dev)} on dev")
    with tempfile.TemporaryDirectory() as scratch:
        for name, train, gold in ("renamed", _renamed(some), _renamed(dev)), ("same", some, dev):
            formats.write(train, data := Path(scratch, f"{name}.conll"), "propbank")
            _report(data, gold)
        (data := Path(scratch, "readme.bio")).write_text("".join(_README))
        _report(data, dev, "--epochs", "30")
        (data := Path(scratch, "partial.bio")).write_text(_README[0])
        _report(data, dev, "--partial")


if __name__ == "__main__":
    main()
