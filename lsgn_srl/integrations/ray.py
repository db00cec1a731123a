"""Many machines, on a Ray cluster that is already running."""

import logging
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from lsgn_srl.api.opening import open_engine
from lsgn_srl.extraction.jobs.parts import PartedJob
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.switches import SWITCHES

_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}


class _PartWorker:
    """One model, which does the parts whose numbers it is given."""

    def __init__(self, job: PartedJob, settings: Settings) -> None:
        self._job, self._settings = job, settings
        self._engine: Any = None

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, list[Any]]:
        """A user's mistake comes back as a message, which Ray would bury in a traceback."""
        [number], fault = batch["item"].tolist(), ""
        try:
            self._engine = self._engine or open_engine(self._settings)
            self._job.do(self._engine, number)
        except SrlError as error:
            fault = str(error)
        except FileNotFoundError as error:
            fault = f"{error.filename}: a worker cannot see this; all nodes must share the folder"
        return {"number": [number], "fault": [fault]}


def _switches() -> dict[str, str]:
    """A cluster's workers do not inherit our environment."""
    return {name: os.environ.get(name, value) for name, value in SWITCHES.items()}


@contextmanager
def _cluster(ray: Any, address: str) -> Iterator[None]:
    try:
        ray.init(address, runtime_env={"env_vars": _switches()}, **_QUIET)
    except (ConnectionError, ValueError) as error:
        raise SrlError(f"cannot reach the Ray cluster {address!r}: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()


def _shares(
    resources: Mapping[str, float], workers: int | None, threads: int, on_gpus: bool
) -> tuple[int, float]:
    """How many workers to run, and each one's share of a GPU.

    One worker cannot keep a GPU busy, since most of its time goes to Python.
    """
    room, gpus = int(resources.get("CPU", 0) // threads), int(resources.get("GPU", 0))
    if on_gpus and not gpus:
        raise SrlError("Ray sees no GPU")
    if room < (workers or 1):
        raise SrlError(f"a worker takes {threads} core(s), and Ray has room for {room} of them")
    count = workers or (min(gpus, room) if on_gpus else room)
    # Ray counts in ten-thousandths, and must not round a share up.
    return count, 10_000 // math.ceil(count / gpus) / 10_000 if on_gpus else 0


def do_parts(
    job: PartedJob,
    numbers: Sequence[int],
    settings: Settings,
    *,
    workers: int | None,
    address: str,
) -> Iterator[int]:
    """Yields each part's number as it is done."""
    # Otherwise a thread that calls Ray after the job would start another, which asks cloud metadata
    # addresses where it runs. This is not among `SWITCHES`, since a user's own pipeline may count
    # on Ray to start itself.
    os.environ.setdefault("RAY_ENABLE_AUTO_CONNECT", "0")
    import ray
    import ray.data

    on_gpus, threads = not settings.on_cpu, settings.threads or 1
    if on_gpus and settings.device != "cuda":
        raise SrlError("a cluster gives each worker a GPU of its choice; say --device cuda")
    # Ray shows each worker its own GPU alone.
    settings = replace(settings, threads=threads, device="cuda" if on_gpus else "cpu")
    with _cluster(ray, address):
        resources = ray.cluster_resources()
        count, gpu_share = _shares(resources, workers, threads, on_gpus)
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        parts = ray.data.from_items(list(numbers), override_num_blocks=len(numbers))
        done = parts.map_batches(
            _PartWorker,
            fn_constructor_args=(job, settings),
            batch_size=1,
            compute=ray.data.ActorPoolStrategy(size=min(count, len(numbers))),
            num_cpus=threads,
            num_gpus=gpu_share,
        )
        for batch in done.iter_batches(batch_size=None, prefetch_batches=0):
            for number, fault in zip(batch["number"].tolist(), batch["fault"], strict=True):
                if fault:
                    raise SrlError(str(fault))
                yield number
