"""What runs inside one side's process."""

import argparse
import resource
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from benchmarks.speed.sides import Side, Words, build

_side: Side
_device: torch.device


@dataclass(frozen=True)
class Totals:
    seconds: float = 0.0
    frames: int = 0
    operations: int = 0
    peak_bytes: int = 0

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(
            self.seconds + other.seconds,
            self.frames + other.frames,
            self.operations + other.operations,
            max(self.peak_bytes, other.peak_bytes),
        )


class _Products(TorchDispatchMode):
    """Counts the operations in matrix products, those on padding included."""

    operations = 0

    def __torch_dispatch__(self, function: Any, _: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = function(*args, **(kwargs or {}))
        name = function.overloadpacket.__name__.rstrip("_")
        if name in ("mm", "bmm", "linear_dynamic", "addmm", "baddbmm"):
            self.operations += 2 * result.numel() * args["add" in name].size(-1)
        return result


def _seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    start, result = time.perf_counter(), work()
    if _device.type == "cuda":
        torch.cuda.synchronize()
    return time.perf_counter() - start, result


def start(name: str, options: argparse.Namespace, corpus: Words) -> None:
    global _side, _device
    torch.set_num_threads(options.threads)
    _side, _device = build(name, options, corpus), torch.device(options.device)
    _side([["A", "first", "call", "warms", "the", "model", "up", "."]] * 8)


def run(sentences: Words, count_operations: bool) -> Totals:
    """Times one pass. A second pass, which is not timed, can count its operations."""
    seconds, frames = _seconds(lambda: _side(sentences))
    with _Products() as products:
        if count_operations:
            _side(sentences)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    if _device.type == "cuda":
        peak = torch.cuda.max_memory_allocated()
    return Totals(seconds, frames, products.operations, peak)


def latency(sentences: Words) -> float:
    """The median seconds of one sentence alone."""
    return statistics.median(_seconds(partial(_side, [words]))[0] for words in sentences)


def matmul_rate() -> float:
    size = 8192 if _device.type == "cuda" else 1536
    matrix = torch.randn(size, size, device=_device)
    return 2 * size**3 / min(_seconds(lambda: matrix @ matrix)[0] for _ in range(6))
