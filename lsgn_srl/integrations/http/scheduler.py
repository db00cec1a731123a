"""One thread that labels for all clients, so that concurrent requests share batches."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from lsgn_srl.labelling.engine import Answered, Engine
from lsgn_srl.labelling.requests import Job

#: Splitting text takes time too, so it is left to the labelling thread.
Work = Callable[[], Sequence[Job]]


class Batcher:
    """Whatever arrives while one round is being labelled makes up the next."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[tuple[Work, asyncio.Future[list[Answered]]]] = []
        self._runner: asyncio.Task[None] | None = None

    async def answer(self, work: Work) -> list[Answered]:
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((work, future))
        if self._runner is None or self._runner.done():
            self._runner = asyncio.create_task(self._run())
        return await future

    def _label(self, works: Sequence[Work]) -> list[list[Answered] | Exception]:
        try:
            jobs = [work() for work in works]
            answered = self._engine.run(job for own in jobs for job in own)
            return [list(islice(answered, len(own))) for own in jobs]
        except Exception as error:  # One client's failure must not be the others'.
            return [error] if len(works) == 1 else [self._label([work])[0] for work in works]

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            taken, self._waiting = self._waiting, []
            results = await loop.run_in_executor(self._thread, self._label, [w for w, _ in taken])
            for (_, future), result in zip(taken, results, strict=True):
                if future.cancelled():
                    continue
                if isinstance(result, Exception):
                    future.set_exception(result)
                else:
                    future.set_result(result)
