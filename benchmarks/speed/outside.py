"""The time that `label` and `extract` spend outside the network, for several checkouts in turn.

TEXTS has JSON lines with a `text`. Each turn is a new process on one thread, which first warms up
on some of them and is then timed on as many others.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from lsgn_srl.io import files

# It uses only what every release has.
_TURN = """
import json, sys, time
import lsgn_srl, onnxruntime
from lsgn_srl.commands import extract, label
from lsgn_srl.commands.main import main

command, warm, timed, output = sys.argv[1:]
network, run = 0.0, onnxruntime.InferenceSession.run

def timed_run(session, names, inputs):
    global network
    if "pieces" not in inputs:
        return run(session, names, inputs)
    started = time.process_time()
    outputs = run(session, names, inputs)
    network += time.process_time() - started
    return outputs

onnxruntime.InferenceSession.run = timed_run
engine = lsgn_srl.load(threads=1).engine
label.open_engine = extract.open_engine = lambda settings: engine
main([command, warm, "-o", output])
network, started = 0.0, time.process_time()
main([command, timed, "-o", output])
total = time.process_time() - started
print(json.dumps({"total": total, "outside": total - network}))
"""


def _turn(checkout: str, command: str, folder: Path) -> dict[str, float]:
    suffix, kind = (".txt", ".jsonl") if command == "label" else (".jsonl", ".parquet")
    paths = folder / f"warm{suffix}", folder / f"timed{suffix}", folder / f"{command}{kind}"
    done = subprocess.run(
        [sys.executable, "-c", _TURN, command, *map(str, paths)],
        cwd=checkout,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        check=True,
    )
    return json.loads(done.stdout)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.outside", description=__doc__)
    parser.add_argument("texts", metavar="TEXTS")
    parser.add_argument("checkouts", nargs="+")
    parser.add_argument("--every", type=int, default=16, help="take one text in this many")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    texts = [json.loads(line.text)["text"] for line in files.read_lines(options.texts)]
    with tempfile.TemporaryDirectory() as scratch:
        folder, results = Path(scratch), defaultdict(list)
        for name, first in ("warm", options.every // 2), ("timed", 0):
            own = texts[first :: options.every]
            (folder / f"{name}.txt").write_text("\n".join(own), "utf-8")
            (folder / f"{name}.jsonl").write_text(
                "".join(json.dumps({"text": t}) + "\n" for t in own)
            )
        for _ in range(options.rounds):
            for checkout in options.checkouts:
                for command in "label", "extract":
                    results[command, checkout].append(_turn(checkout, command, folder))
        count = sum(1 for _ in files.read_lines(folder / "label.jsonl"))
    print(f"{count} sentences")
    for (command, checkout), turns in sorted(results.items()):
        usual = {name: statistics.median(turn[name] for turn in turns) for name in turns[0]}
        times = (f"{name} {1000 * usual[name] / count:.2f} ms" for name in ("outside", "total"))
        print(f"{command}, {checkout}: {', '.join(times)} a sentence")


if __name__ == "__main__":
    main()
