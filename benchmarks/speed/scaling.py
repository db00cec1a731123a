"""`lsgn-srl extract`: its rate by the number of workers, and its memory by the input's size.

The clock starts once each worker has finished a part, which leaves the start-up out. Memory is the
peak proportional set size of the command and all its processes. Linux only.
"""

import argparse
import json
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil
import pyarrow.parquet

from benchmarks.speed.startup import LSGN_SRL


def _tree_bytes(process: int) -> int:
    total, root = 0, psutil.Process(process)
    for member in [root, *root.children(recursive=True)]:
        with suppress(psutil.Error):  # It can end while it is being read.
            total += member.memory_full_info().pss
    return total


def _run(text: str, size: int, workers: int, model: str, folder: Path) -> pyarrow.Table:
    table, out = folder / f"{size}.jsonl", folder / f"{size}-{workers}"
    with open(text, encoding="utf-8") as lines:
        table.write_text("".join(json.dumps({"text": line}) + "\n" for line in islice(lines, size)))
    command = [*LSGN_SRL, "extract", table, "-o", out, "--model", model, "--workers", str(workers)]
    peak = 0
    with subprocess.Popen(command) as process:
        while process.poll() is None:
            peak = max(peak, _tree_bytes(process.pid))
            time.sleep(5)
    if process.returncode:
        raise SystemExit(process.returncode)

    # Each part has a summary, which starts with its number of sentences.
    summaries = out.glob(".job/[0-9]*.json")
    done = sorted((path.stat().st_mtime, json.loads(path.read_bytes())[0]) for path in summaries)
    rate = sum(count for _, count in done[workers:]) / (done[-1][0] - done[workers - 1][0])
    print(f"{size} lines, {workers} worker(s): {rate:.0f} sentences/s, peak {peak / 1e6:.0f} MB")
    return pyarrow.parquet.read_table(out)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.scaling", description=__doc__)
    parser.add_argument("text", help="one sentence a line")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--lines", type=int, default=50_000)
    options = parser.parse_args()
    runs = (options.lines // 10, 2), (options.lines, 2), (options.lines, 1)
    with tempfile.TemporaryDirectory() as folder:
        _, two, one = (_run(options.text, *run, options.model, Path(folder)) for run in runs)
    print(f"{len(one)} rows; the same from two workers: {one.equals(two)}")


if __name__ == "__main__":
    main()
