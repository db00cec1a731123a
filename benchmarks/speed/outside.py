"""The time that `label` and `extract` spend outside the network, for several checkouts in turn.

SPEECHES has JSON lines with a `text`. Each turn is a new process on one thread, which first warms
up on one half of them and is then timed on the other. With `--replay`, the network's outputs are
recorded, and then one process and two at once run `label` on the recording.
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
import contextlib, gc, json, resource, sys, time
import lsgn_srl, onnxruntime
from lsgn_srl.api import opening
from lsgn_srl.commands import extract, label
from lsgn_srl.commands.main import main

command, warm, timed, output, mode = sys.argv[1:]
network, recording, run = 0.0, [], onnxruntime.InferenceSession.run

def timed_run(session, names, inputs):
    global network
    if "pieces" not in inputs:
        return run(session, names, inputs)
    if mode == "replaying":
        return recording.pop()
    started = time.process_time()
    outputs = run(session, names, inputs)
    network += time.process_time() - started
    if mode == "replay":
        recording.append(outputs)
    return outputs

onnxruntime.InferenceSession.run = timed_run
engine = lsgn_srl.load(threads=1).engine
label.open_engine = extract.open_engine = lambda settings: engine
main([command, warm, "-o", output])
if mode == "replay":
    recording.clear()
    main([command, timed, "-o", output])
    mode, recording = "replaying", recording[::-1]
    print(flush=True)
    input()
network, started, clock = 0.0, time.process_time(), time.perf_counter()
main([command, timed, "-o", output])
total = time.process_time() - started
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
wall = time.perf_counter() - clock
print(json.dumps({"total": total, "outside": total - network, "wall": wall, "peak": peak}))
"""


def _start(
    checkout: str, command: str, folder: Path, mode: str, number: int = 0
) -> "subprocess.Popen[str]":
    suffix, kind = (".txt", ".jsonl") if command == "label" else (".jsonl", ".parquet")
    paths = folder / f"warm{suffix}", folder / f"timed{suffix}", folder / f"{command}{number}{kind}"
    arguments = [sys.executable, "-c", _TURN, command, *map(str, paths), mode]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(
        arguments, cwd=checkout, env=os.environ | {"OMP_NUM_THREADS": "1"}, text=True, **pipes
    )


def _replayed(checkout: str, folder: Path, processes: int) -> float:
    """The seconds that they take, once all have their recording."""
    running = [_start(checkout, "label", folder, "replay", number) for number in range(processes)]
    for process in running:
        process.stdout.readline()
    for process in running:
        print(file=process.stdin, flush=True)
    return max(json.loads(process.communicate()[0])["wall"] for process in running)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.outside", description=__doc__)
    parser.add_argument("speeches", metavar="SPEECHES")
    parser.add_argument("checkouts", nargs="+")
    parser.add_argument("--every", type=int, default=16, help="take one speech in this many")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--replay", action="store_true")
    options = parser.parse_args()
    texts = [json.loads(line.text)["text"] for line in files.read_lines(options.speeches)]
    with tempfile.TemporaryDirectory() as scratch:
        folder, results = Path(scratch), defaultdict(list)
        for name, own in (
            ("warm", texts[options.every // 2 :: options.every]),
            ("timed", texts[:: options.every]),
        ):
            (folder / f"{name}.txt").write_text("\n".join(own), "utf-8")
            (folder / f"{name}.jsonl").write_text(
                "".join(json.dumps({"text": t}) + "\n" for t in own)
            )
        for _ in range(options.rounds):
            for checkout in options.checkouts:
                for key in (1, 2) if options.replay else ("label", "extract"):
                    if options.replay:
                        found = {"wall": _replayed(checkout, folder, key) / key}
                    else:
                        found = json.loads(_start(checkout, key, folder, "timed").communicate()[0])
                    results[key, checkout].append(found)
        count = sum(1 for _ in files.read_lines(folder / "label0.jsonl"))
    print(f"{count} sentences")
    for (key, checkout), turns in sorted(results.items()):
        usual = {name: statistics.median(turn[name] for turn in turns) for name in turns[0]}
        if options.replay:
            print(f"{key} process(es), {checkout}: {count / usual['wall']:.0f} sentences/s")
        else:
            times = (f"{name} {1000 * usual[name] / count:.2f} ms" for name in ("outside", "total"))
            print(f"{key}, {checkout}: {', '.join(times)} a sentence; peak {usual['peak']:.0f} MB")


if __name__ == "__main__":
    main()
