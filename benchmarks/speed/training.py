"""The time of a training step, for several checkouts in turn, each with its own configs.

TAUGHT is a folder of `lsgn-srl teach`. Each turn is a new process on one thread, whose second epoch
is timed, so that all sides see the same sentences; keep the corpus small. The word vectors are
random, since their values do not change the time.
"""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from lsgn_srl import formats

_CONFIGS = {"english_fast": {}, "conll2012": {"dataset_reader.type": "lsgn_corpus"}}
# It uses only what every release has.
_TURN = """
import sys, time
from allennlp.training import GradientDescentTrainer as Trainer
from lsgn_srl.commands.main import main

train_epoch = Trainer._train_epoch

def timed(trainer, epoch):
    started = time.process_time()
    metrics = train_epoch(trainer, epoch)
    if epoch:
        steps = trainer._batches_in_epoch_completed
        print("seconds", (time.process_time() - started) / steps, file=sys.__stdout__, flush=True)
        sys.exit()
    return metrics

Trainer._train_epoch = timed
main(sys.argv[1:])
"""


def _seconds(checkout: str, config: str, folder: Path, paths: dict[str, str]) -> float:
    overrides = {"data_loader.batches_per_epoch": None, "validation_data_path": None}
    arguments = ["train", f"training_configs/span_graph/{config}.jsonnet", "--force"]
    arguments += "-s", str(folder / "run"), "-o", json.dumps(overrides | _CONFIGS[config])
    printed = subprocess.run(
        [sys.executable, "-c", _TURN, *arguments],
        cwd=checkout,
        env=os.environ | paths | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    if "seconds " not in printed.stdout:
        sys.exit(printed.stderr)
    return float(printed.stdout.rpartition("seconds ")[2].split()[0])


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed.training", description=__doc__)
    parser.add_argument("corpus", type=os.path.abspath)
    parser.add_argument("taught", metavar="TAUGHT", type=os.path.abspath)
    parser.add_argument("checkouts", nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        vectors = Path(scratch, "vectors.txt")
        with vectors.open("w", encoding="utf-8") as file:
            for word in {w for sentence in formats.read(options.corpus) for w in sentence.words}:
                print(word, *(f"{random.gauss(0, 1):.2f}" for _ in range(300)), file=file)
        paths = dict.fromkeys(("SRL_TRAIN", "SRL_DEV"), options.corpus)
        paths |= dict.fromkeys(("SRL_VECTORS", "SRL_HEAD_VECTORS"), str(vectors))
        paths["SRL_TAUGHT"] = options.taught
        for _ in range(options.rounds):
            for config in _CONFIGS:
                for checkout in options.checkouts:
                    step = _seconds(checkout, config, Path(scratch), paths)
                    times[config, checkout].append(step)
    for (config, checkout), turns in times.items():
        each = ", ".join(f"{turn:.3f}" for turn in turns)
        print(f"{config}, {checkout}: {statistics.median(turns):.3f} s a step ({each})")


if __name__ == "__main__":
    main()
