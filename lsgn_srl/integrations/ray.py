"""Many cores and machines, on Ray Data."""

import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lsgn_srl.api import load
from lsgn_srl.errors import SrlError
from lsgn_srl.extraction.parts import PartedJob


class _PartWorker:
    """One model, which does the parts whose numbers it is given."""

    def __init__(self, job: PartedJob, model: Mapping[str, Any]) -> None:
        self._job, self._model = job, model
        self._engine: Any = None

    def __call__(self, batch: Mapping[str, Any]) -> dict[str, list[Any]]:
        """A user's mistake comes back as a message, which Ray would bury in a traceback."""
        [number], fault = batch["item"].tolist(), ""
        try:
            self._engine = self._engine or load(**self._model).engine
            self._job.do(self._engine, number)
        except SrlError as error:
            fault = str(error)
        except FileNotFoundError as error:
            fault = f"{error.filename}: a worker cannot see this; all nodes must share the folder"
        return {"number": [number], "fault": [fault]}


def _connect(ray: Any, address: str | None, cpus: int) -> None:
    quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
    if address is None:
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        # Only the parts' numbers pass through Ray's store.
        local = {"include_dashboard": False, "object_store_memory": 200_000_000}
        ray.init("local", num_cpus=cpus, _node_ip_address="127.0.0.1", **local, **quiet)
        return
    try:
        ray.init(address, **quiet)
    except (ConnectionError, ValueError) as error:
        raise SrlError(f"cannot reach the Ray cluster {address!r}: {error}") from None


def do_parts(
    job: PartedJob,
    numbers: Sequence[int],
    model: Mapping[str, Any],
    *,
    workers: int | None,
    address: str | None,
) -> Iterator[int]:
    """Yields each part's number as it is done. ``model`` has the arguments of `lsgn_srl.load`."""
    import ray
    import ray.data

    on_gpus = str(model.get("device", "cpu")) not in ("cpu", "-1")
    threads = model.get("threads") or 1
    # Ray shows each worker its own GPU alone.
    model = {**model, "threads": threads, "device": "cuda" if on_gpus else "cpu"}
    _connect(ray, address, (workers or 1) * threads)
    try:
        resources = ray.cluster_resources()
        room = int(resources.get("GPU", 0) if on_gpus else resources.get("CPU", 0) // threads)
        if room < (workers or 1):
            kind = "GPU" if on_gpus else f"{threads} core(s)"
            raise SrlError(f"a worker takes one {kind}, and Ray has room for {room} of them")
        context = ray.data.DataContext.get_current()
        context.enable_progress_bars = context.print_on_execution_start = False
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        parts = ray.data.from_items(list(numbers), override_num_blocks=len(numbers))
        done = parts.map_batches(
            _PartWorker,
            fn_constructor_args=(job, model),
            batch_size=1,
            compute=ray.data.ActorPoolStrategy(size=min(workers or room, len(numbers))),
            num_cpus=threads,
            num_gpus=int(on_gpus),
        )
        for batch in done.iter_batches(batch_size=None, prefetch_batches=0):
            for number, fault in zip(batch["number"].tolist(), batch["fault"], strict=True):
                if fault:
                    raise SrlError(str(fault))
                yield number
    finally:
        ray.shutdown()
