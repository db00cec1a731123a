"""From the start of `lsgn-srl label` to its answer for one sentence, for several installs in turn.

Each side is a command line, such as "light/bin/lsgn-srl label --model export.tar.gz".
"""

import argparse
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence

LSGN_SRL = [sys.executable, "-c", "from lsgn_srl.commands.main import main; exit(main())"]


def first_answer_seconds(command: Sequence[str]) -> float:
    started = time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        process.stdin.write(b"Lena sold the boat.\n")
        process.stdin.close()
        if b'"words"' not in process.stdout.readline():
            raise RuntimeError(f"no answer from {shlex.join(command)}")
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.startup", description=__doc__)
    parser.add_argument("sides", metavar="COMMAND", nargs="+")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    rounds = [
        [first_answer_seconds(shlex.split(side)) for side in options.sides]
        for _ in range(options.rounds)
    ]
    for side, times in zip(options.sides, zip(*rounds, strict=True), strict=True):
        print(f"{statistics.median(times):6.2f} s  {side}")


if __name__ == "__main__":
    main()
