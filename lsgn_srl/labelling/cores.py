"""How many cores this process may keep busy."""

import math
import os
from contextlib import suppress
from pathlib import Path

_CONTAINERS_LIMIT = Path("/sys/fs/cgroup/cpu.max")


def usable_cores() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # There is no container, or its limit is "max".
        quota, period = map(int, _CONTAINERS_LIMIT.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores
