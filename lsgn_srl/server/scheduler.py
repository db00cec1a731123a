"""One thread that works for all clients in turns, so that none waits long behind another.

A request's work is a generator. Each of its steps does a little, and yields the few sentences that
it wants read. In a round every request takes one step, and their sentences share batches.
"""

import asyncio
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from lsgn_srl.labelling.engine import Engine
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading

Result = TypeVar("Result")
Work = Generator[Sequence[Example], list[Reading], Result]

ITEMS_A_STEP = 50


def in_steps(items: Iterable[Any]) -> Work[list[Any]]:
    """Draw on a slow iterator, and let others work in between."""
    found: list[Any] = []
    rest = iter(items)
    while len(step := list(islice(rest, ITEMS_A_STEP))) == ITEMS_A_STEP:
        found += step
        yield []
    return found + step


def read_in_steps(engine: Engine, examples: Iterable[Example]) -> Work[list[Reading]]:
    """About a batch for each thread at a time."""
    readings: list[Reading] = []
    step: list[Example] = []
    tokens = 0
    for example in examples:
        step.append(example)
        tokens += 1 + len(example)
        if tokens >= engine.batch_tokens * engine.threads:
            readings += yield step
            step, tokens = [], 0
    return readings + (yield step) if step else readings


@dataclass
class _Turn:
    work: Work[Any]
    future: asyncio.Future[Any]
    #: The sentences that its last step yielded. ``None`` before its first.
    wanted: Sequence[Example] | None = None
    #: Once it has ended: its result, or what it raised.
    outcome: BaseException | None = None

    def step(self, readings: list[Reading] | None) -> None:
        try:
            self.wanted = next(self.work) if readings is None else self.work.send(readings)
        except Exception as stop:
            self.outcome = stop


class Scheduler:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._thread = ThreadPoolExecutor(1)
        self._turns: list[_Turn] = []
        self._runner: asyncio.Task[None] | None = None

    async def run(self, work: Work[Result]) -> Result:
        """If this is cancelled, the work is closed after its current step."""
        future = asyncio.get_running_loop().create_future()
        self._turns.append(_Turn(work, future))
        if self._runner is None or self._runner.done():
            self._runner = asyncio.create_task(self._run())
        return await future

    def _read_for(self, turns: Sequence[_Turn]) -> None:
        try:
            wanted = [example for turn in turns for example in turn.wanted or ()]
            readings = iter(self._engine.read(wanted, go_on=True))
        except Exception as error:  # One client's failure must not be the others'.
            for turn in turns:
                if len(turns) == 1:
                    turn.outcome = error
                else:
                    self._read_for([turn])
            return
        for turn in turns:
            turn.step([next(readings) for _ in turn.wanted or ()])

    def _round(self, turns: Sequence[_Turn]) -> None:
        for turn in turns:
            if turn.wanted is None:
                turn.step(None)
        self._read_for([turn for turn in turns if turn.outcome is None])

    def _unfinished(self) -> list[_Turn]:
        """The others are closed, so that a cancelled request's upload does not stay on the disk."""
        for turn in self._turns:
            if turn.future.done():
                with suppress(OSError):  # One client's failure must not be the others'.
                    turn.work.close()
        self._turns = [turn for turn in self._turns if not turn.future.done()]
        return list(self._turns)

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        while turns := self._unfinished():
            await loop.run_in_executor(self._thread, self._round, turns)
            for turn in (turn for turn in turns if not turn.future.done()):
                if isinstance(turn.outcome, StopIteration):
                    turn.future.set_result(turn.outcome.value)
                elif turn.outcome is not None:
                    turn.future.set_exception(turn.outcome)
