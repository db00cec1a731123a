"""The default model of several checkouts, in turns: from text to JSON on one thread, and memory.

Each turn is a new process, which labels 640 sentences spread over the corpus.
"""

import argparse
import os
import statistics
import subprocess
import sys

# It uses only what every release has.
_TURN = """
import json, resource, sys, time
import lsgn_srl
from lsgn_srl import formats

corpus = [sentence.words for sentence in formats.read(sys.argv[1])]
engine = lsgn_srl.load(threads=1).engine

def label(requests):
    for job, found in engine.run(map(engine.job, requests)):
        json.dumps(job.answer(found), ensure_ascii=False)

def peak():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000

label([{"sentence": "A first call warms the model up."}] * 8)
started = time.process_time()
for turn in 0, 1:
    label({"sentence": " ".join(corpus[n * len(corpus) // 640])} for n in range(turn, 640, 2))
rate, before = 640 / (time.process_time() - started), peak()
if sys.argv[2] == "0":
    label([{"tokens": [word for words in corpus for word in words][:2000]}])
print(rate, peak() - before)
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.speed.checkouts", description=__doc__
    )
    parser.add_argument("corpus", type=os.path.abspath)
    parser.add_argument("checkouts", nargs="+")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    results: dict[str, list[list[float]]] = {folder: [] for folder in options.checkouts}
    for turn in range(options.rounds):
        for folder, own in results.items():
            command = [sys.executable, "-c", _TURN, options.corpus, str(turn)]
            own.append([*map(float, subprocess.check_output(command, cwd=folder).split())])
    for folder, own in results.items():
        rates = [rate for rate, _ in own]
        spread = (
            f"{statistics.median(rates):.0f} sentences/s ({min(rates):.0f} to {max(rates):.0f})"
        )
        print(f"{folder}: {spread}; 2,000 tokens add {own[0][1]:.0f} MB")


if __name__ == "__main__":
    main()
