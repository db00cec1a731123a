"""Timing one whole command in one checkout."""

import os
import subprocess
import time
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple


class Turn(NamedTuple):
    seconds: float
    #: The peak of its largest process.
    megabytes: float


def turn(
    checkout: str,
    command: Sequence[object],
    cores: Collection[int] | None = None,
    variables: Mapping[str, str] | None = None,
) -> Turn:
    """The command's Python imports the checkout that it is run in."""
    environment = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    started = time.perf_counter()
    process = subprocess.Popen(
        [*map(str, command)],
        cwd=checkout,
        env=environment | {"PYTHONPATH": os.path.abspath(checkout), **(variables or {})},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=cores and (lambda: os.sched_setaffinity(0, cores)) or None,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed in {checkout}")
    return Turn(time.perf_counter() - started, usage.ru_maxrss / 1000)
