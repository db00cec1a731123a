"""How many cores this process may keep busy, and how many copies of a model its memory holds."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

_CONTAINERS_LIMIT = Path("/sys/fs/cgroup/cpu.max")
_CONTAINERS_MEMORY = Path("/sys/fs/cgroup/memory.max")
# A worker with the default model, at its peak.
_LEAST_BYTES_A_MODEL = 600_000_000


def usable_cores() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # There is no container, or its limit is "max".
        quota, period = map(int, _CONTAINERS_LIMIT.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


def models_that_fit() -> int:
    """Further processes like this one, in three quarters of the machine's or container's memory."""
    if sys.platform == "win32":  # It has neither of these calls, and so gets a cautious number.
        return 4
    import resource

    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):
        memory = min(memory, int(_CONTAINERS_MEMORY.read_text()))
    unit = 1 if sys.platform == "darwin" else 1024
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return int(0.75 * memory / max(own, _LEAST_BYTES_A_MODEL)) - 1
