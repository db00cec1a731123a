"""`label` and `extract` by the clock, with their defaults and on one core, for several checkouts.

Each turn is a whole command, so its time includes the start, which one sentence alone shows. The
last line has the part that no further core can shorten: the time that the parent of two workers
spends, less its start, as a share of the run on one core.
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.speed.startup import LSGN_SRL
from benchmarks.speed.turns import turn
from lsgn_srl.io import files

_OUTPUTS = {"extract": "parquet", "label": "jsonl"}
# It writes the processor time of this process alone, without its children's.
_PARENT = """
import sys, time
from lsgn_srl.commands.main import main
record = sys.argv.pop()
main()
print(time.process_time(), file=open(record, "w"))
"""


def _parents_seconds(checkout: str, arguments: list[object], record: Path) -> float:
    turn(checkout, [sys.executable, "-c", _PARENT, *arguments, "--workers", 2, record])
    return float(record.read_text())


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed.cores", description=__doc__)
    parser.add_argument("texts", metavar="TEXTS", help="JSON lines with a `text`")
    parser.add_argument("checkouts", nargs="+", help="the first must take --workers without Ray")
    parser.add_argument("--every", type=int, default=1, help="take one text in this many")
    options = parser.parse_args()
    lines = [line.text for line in files.read_lines(options.texts)][:: options.every]
    every = os.sched_getaffinity(0)
    with tempfile.TemporaryDirectory() as scratch:
        many, one, record = (Path(scratch, name) for name in ("in.jsonl", "one.jsonl", "seconds"))
        many.write_text("".join(json.dumps({"text": json.loads(t)["text"]}) + "\n" for t in lines))
        one.write_text('{"text": "Lena sold the boat."}\n')
        for command, suffix in _OUTPUTS.items():
            output = "-o", Path(scratch, f"out.{suffix}")
            alone = {}
            for checkout in options.checkouts:
                starts = [turn(checkout, [*LSGN_SRL, command, one, *output]) for _ in range(3)]
                whole = [*LSGN_SRL, command, many, *output]
                alone[checkout] = turn(checkout, [*whole, "--threads", 1], {min(every)})
                turns = {
                    "one sentence": sorted(starts)[1],
                    "one core": alone[checkout],
                    f"{len(every)} cores": turn(checkout, whole),
                }
                figures = (
                    f"{name} {t.seconds:.2f} s, {t.megabytes:.0f} MB" for name, t in turns.items()
                )
                print(f"{command}, {checkout}: {'; '.join(figures)}", flush=True)
            first = options.checkouts[0]
            start, total = (
                _parents_seconds(first, [command, p, *output], record) for p in (one, many)
            )
            print(f"{command}, {first}: serial share {(total - start) / alone[first].seconds:.1%}")
        answers = files.read_lines(output[1])
        print(sum(len(json.loads(line.text)["sentences"]) for line in answers), "sentences")


if __name__ == "__main__":
    main()
