"""`label` and `extract` by the clock, with their defaults and on one core, for several checkouts.

Each turn is a whole command, so its time includes the start, which one sentence alone shows.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.speed.startup import LSGN_SRL
from lsgn_srl.io import files


def _turn(checkout: str, arguments: list[str], cores: set[int]) -> tuple[float, float]:
    """Its seconds, and its peak in megabytes."""
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    started = time.perf_counter()
    process = subprocess.Popen(
        [*LSGN_SRL, *arguments, *(["--threads", "1"] if len(cores) == 1 else [])],
        cwd=checkout,
        env=environment,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, cores),
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{arguments} failed in {checkout}")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed.cores", description=__doc__)
    parser.add_argument("speeches", metavar="SPEECHES", help="JSON lines with a `text`")
    parser.add_argument("checkouts", nargs="+")
    parser.add_argument("--every", type=int, default=16, help="take one speech in this many")
    parser.add_argument("--rounds", type=int, default=1)
    options = parser.parse_args()
    lines = [line.text for line in files.read_lines(options.speeches)][:: options.every]
    every, results = os.sched_getaffinity(0), defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        many, one, output = (Path(scratch, name) for name in ("in.jsonl", "one.txt", "out"))
        many.write_text("".join(json.dumps({"text": json.loads(t)["text"]}) + "\n" for t in lines))
        one.write_text("Lena sold the boat.\n")
        turns = [("label", one, "jsonl", every)] * 3 + [
            (command, many, suffix, cores)
            for command, suffix in (("extract", "parquet"), ("label", "jsonl"))
            for cores in (every, {min(every)})
        ]
        for command, path, suffix, cores in turns * options.rounds:
            for checkout in options.checkouts:
                found = _turn(checkout, [command, str(path), "-o", f"{output}.{suffix}"], cores)
                results[f"{command} {path.name}, {len(cores)} core(s), {checkout}"].append(found)
        answers = files.read_lines(f"{output}.jsonl")
        print(sum(len(json.loads(line.text)["sentences"]) for line in answers), "sentences")
    for name, found in results.items():
        seconds, peak = map(statistics.median, zip(*found, strict=True))
        print(f"{name}: {seconds:.2f} s, {peak:.0f} MB")


if __name__ == "__main__":
    main()
