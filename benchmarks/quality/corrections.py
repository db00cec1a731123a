"""`finetune --partial` on a few frames that a model gets wrong, and what it costs on the rest."""

import argparse
import random
import subprocess
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import lsgn_srl
from benchmarks.speed.startup import LSGN_SRL
from lsgn_srl import formats
from lsgn_srl.scoring import score
from lsgn_srl.structures.example import Example


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.quality.corrections", description=__doc__
    )
    parser.add_argument("gold")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--frames", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    gold = list(formats.read(options.gold))
    examples = [Example(sentence) for sentence in gold]
    before = lsgn_srl.load(options.model).engine.label(examples)

    wrong = {}
    for index, (sentence, answer) in enumerate(zip(gold, before, strict=True)):
        found = {frame.predicate: frame.arguments for frame in answer.frames}
        for frame in (f for f in sentence.frames if f.arguments != found.get(f.predicate, ())):
            wrong[index] = replace(sentence, frames=(frame,))
    chosen = random.Random(options.seed).sample(sorted(wrong), options.frames)
    with tempfile.TemporaryDirectory() as folder:
        given, run = Path(folder, "given.jsonl"), Path(folder, "run")
        formats.write([wrong[index] for index in chosen], given, "json")
        started = time.perf_counter()
        command = [*LSGN_SRL, "finetune", given, run, "--partial", "--model", options.model]
        subprocess.run(command, check=True)
        print(f"took {time.perf_counter() - started:.0f} s")
        after = lsgn_srl.load(run).engine.label(examples)
    rest = [index for index in range(len(gold)) if index not in chosen]
    for name, answers in ("before", before), ("after", after):
        f1 = score((gold[i] for i in rest), (answers[i] for i in rest)).overall.f1
        print(f"F1 on the other {len(rest)} sentences {name}: {f1:.2%}")


if __name__ == "__main__":
    main()
