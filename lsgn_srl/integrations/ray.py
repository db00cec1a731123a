"""Many cores and machines, on Ray Data."""

import logging
import math
import os
import secrets
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from lsgn_srl.api.opening import open_engine
from lsgn_srl.extraction.jobs.parts import PartedJob
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.switches import SWITCHES

_QUIET = {"logging_level": logging.ERROR, "log_to_driver": False}
# Its standard input closes when the job dies. psutil will not kill a process whose id was reused.
_REAPER = """
import contextlib, psutil, shutil, sys
processes = [process for process in psutil.process_iter() if str(process.pid) in sys.argv[2:]]
sys.stdin.read()
for process in processes:
    with contextlib.suppress(psutil.Error):
        process.kill()
shutil.rmtree(sys.argv[1], ignore_errors=True)
"""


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


def _descendants() -> set[int]:
    import psutil

    return {child.pid for child in psutil.Process().children(recursive=True)}


@contextmanager
def _reaped(pids: Iterable[int], home: str) -> Iterator[None]:
    """Ray's agents outlive a job that is killed. A process apart waits for that, and ends them."""
    command = [sys.executable, "-c", _REAPER, home, *map(str, pids)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as reaper:
        try:
            yield
        finally:
            reaper.kill()


@contextmanager
def _local_ray(ray: Any, cpus: int, gpu: int | None = None) -> Iterator[None]:
    """Ray on this machine alone.

    As it starts, Ray asks three clouds' metadata addresses where it runs, even with its usage
    statistics off, unless a file in the home folder tells it. So its own processes get a home with
    that file, and the workers get the user's home back.
    """
    # Ray would leave its token in that home, where the workers cannot find it.
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex(32))
    homes = {name: str(Path.home()) for name in ("HOME", "USERPROFILE")}
    with tempfile.TemporaryDirectory(prefix="lsgn-srl-ray-") as home:
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        variables = dict.fromkeys(homes, home) | {
            "PYTHONUSERBASE": site.getuserbase(),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # On any platform: use the loopback address.
        }
        if gpu is not None:  # Counted among those that this process can see.
            visible = os.environ.get("CUDA_VISIBLE_DEVICES")
            if visible is not None and (not visible.strip() or gpu >= len(visible.split(","))):
                raise SrlError(f"no device cuda:{gpu}: CUDA_VISIBLE_DEVICES is {visible!r}")
            variables["CUDA_VISIBLE_DEVICES"] = visible.split(",")[gpu] if visible else str(gpu)
        earlier = _descendants()
        loopback = patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False, create=True)
        with patch.dict(os.environ, variables), loopback:
            ray.init(
                "local",
                num_cpus=cpus,
                include_dashboard=False,
                object_store_memory=200_000_000,  # Only the parts' numbers pass through it.
                resources={"TPU": 0},  # For a TPU that it finds, Ray asks a metadata address.
                runtime_env={"env_vars": homes | _switches()},
                _node_ip_address="127.0.0.1",
                **_QUIET,
            )
        try:
            with _reaped(_descendants() - earlier, home):
                yield
        finally:
            ray.shutdown()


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
    address: str | None,
) -> Iterator[int]:
    """Yields each part's number as it is done."""
    # Otherwise a thread that calls Ray after the job would start another, without our guard. This
    # is not among `SWITCHES`, since a user's own pipeline may count on Ray to start itself.
    os.environ.setdefault("RAY_ENABLE_AUTO_CONNECT", "0")
    import ray
    import ray.data

    on_gpus, threads = not settings.on_cpu, settings.threads or 1
    number = str(settings.device).removeprefix("cuda:")
    gpu = int(number) if number.isdecimal() else None
    if gpu is not None and address:
        raise SrlError("a cluster gives each worker a GPU of its choice; say --device cuda")
    # Ray shows each worker its own GPU alone.
    settings = replace(settings, threads=threads, device="cuda" if on_gpus else "cpu")
    with _cluster(ray, address) if address else _local_ray(ray, (workers or 1) * threads, gpu):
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
