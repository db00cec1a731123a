"""Running a backend over a stream, in batches of like length, with the order restored."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling import conventions, stretches
from lsgn_srl.labelling.backend import Backend, SideBySide
from lsgn_srl.labelling.batching import cost, group_by_length
from lsgn_srl.labelling.memory import OutOfMemory
from lsgn_srl.labelling.requests import Job, make_job
from lsgn_srl.labelling.settings import ONTONOTES, Settings
from lsgn_srl.language.detection import DETECTED, ENGLISH, language_of
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures import Frame, Sentence
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading
from lsgn_srl.structures.syntax import PREDICATE_KINDS

_PADDING_SHARE = 0.2
# Sorting sees this many tokens at a time, or four batches if that is more. It bounds the memory.
_WINDOW_TOKENS = 24_000

Item = TypeVar("Item")
#: Waits for the readings of work that has been begun.
Begun = Callable[[], list[Reading]]
Answered = tuple[Job, list[Sentence]]


def word_classes(only: str | Iterable[str] | None, backend: Backend) -> tuple[str, ...]:
    """The values of ``pos`` that ``only`` asks for; none if it asks for everything."""
    kinds = [only] if isinstance(only, str) else list(only or ())
    for kind in kinds:
        if kind not in PREDICATE_KINDS and f"{kind}s" not in PREDICATE_KINDS:
            raise SrlError(f"only takes {', '.join(PREDICATE_KINDS)}, not {kind!r}")
    if kinds and not backend.gives_word_classes:
        raise SrlError("only needs a model that tells verbs from nouns, such as fast or accurate")
    return tuple(sorted({kind.removesuffix("s") for kind in kinds}))


class Engine:
    """With ``reopen``, it is pickled as its settings, and opens its model again."""

    def __init__(
        self,
        backend: Backend,
        settings: Settings,
        reopen: Callable[[Settings], "Engine"] | None = None,
    ) -> None:
        self.backend, self.reopen = backend, reopen
        self._side_by_side = backend if isinstance(backend, SideBySide) else None
        #: How many batches run side by side.
        self.threads = self._side_by_side.threads if self._side_by_side else 1
        self.only = word_classes(settings.only, backend)
        self.settings = replace(settings, only=self.only)
        language = settings.language or backend.language
        self.splitter = Splitter(language, is_detected=backend.language == DETECTED)
        self.batch_tokens = settings.batch_tokens or backend.batch_tokens

    def __reduce__(self) -> tuple[Any, ...]:
        if self.reopen is None:
            return Engine, (self.backend, self.settings)
        return self.reopen, (self.settings,)

    def job(self, request: object) -> Job:
        return make_job(request, self.splitter, needs_predicates=self.backend.needs_predicates)

    def batches(self, examples: Sequence[Example]) -> Iterator[list[int]]:
        """The indices of the examples that have words, grouped by length."""
        costs = [cost(self.backend.length(example)) for example in examples]
        budget = self.batch_tokens
        return group_by_length(costs, max_size=budget, max_padding=budget * _PADDING_SHARE)

    def _finished(self, batch: Sequence[Example], finish: Begun, go_on: bool) -> list[Reading]:
        try:
            return finish()
        except OutOfMemory as error:
            if not go_on:
                raise
            if len(batch) == 1:
                return [Reading((), fault=str(error))]
        alone = (self._finished([one], partial(self.backend.label, [one]), go_on) for one in batch)
        return [reading for [reading] in alone]

    @contextmanager
    def _pool(self) -> Iterator[Executor | None]:
        """Its threads start with their first batch."""
        pool = ThreadPoolExecutor(self.threads) if self.threads > 1 else None
        try:
            yield pool
        finally:
            if pool is not None:
                pool.shutdown(cancel_futures=True)

    def _begin(self, examples: Sequence[Example], pool: Executor | None, go_on: bool) -> Begun:
        cuts = [stretches.cut(example, self.backend.longest_stretch) for example in examples]
        parts = [stretch.example for cut in cuts for stretch in cut]
        groups, begun = list(self.batches(parts)), deque[tuple[list[Example], Begun]]()
        for batch in ([parts[index] for index in indices] for indices in groups):
            if pool is not None and self._side_by_side and len(groups) > 1:
                begun.append((batch, self._side_by_side.begin(batch, pool)))
            else:
                begun.append((batch, partial(self.backend.label, batch)))

        def finish() -> list[Reading]:
            readings = [Reading(())] * len(parts)
            for indices in groups:
                found = self._finished(*begun.popleft(), go_on)
                for index, reading in zip(indices, found, strict=True):
                    readings[index] = reading
            in_order = iter(readings)
            return [stretches.join(cut, list(islice(in_order, len(cut)))) for cut in cuts]

        return finish

    def read(self, examples: Sequence[Example], *, go_on: bool = False) -> list[Reading]:
        """All that the model says of each sentence, whatever ``hide_empty`` and ``only`` show.

        With ``go_on``, a sentence that runs out of memory gets a fault, and the others are read.
        """
        with self._pool() as pool:
            return self._begin(examples, pool, go_on)()

    def trusted(self, frames: tuple[Frame, ...], language: str) -> tuple[Frame, ...]:
        """A model for any language learns ``happened`` in English, and often errs elsewhere."""
        if self.backend.language != DETECTED or language == ENGLISH:
            return frames
        return tuple(replace(frame, happened=None, claim=None) for frame in frames)

    def _with_light_verbs(self, example: Example, reading: Reading) -> tuple[Frame, ...]:
        """A light verb takes its roles from its noun, which a request may not have asked about."""
        frames = nouns = reading.frames
        wanted = {word for word in map(conventions.light_noun, frames) if word is not None}
        if example.predicates is not None and not wanted <= set(example.predicates):
            both = tuple(sorted({*example.predicates, *wanted}))
            nouns = self.read([replace(example, predicates=both)])[0].frames
        words = example.sentence.words
        return tuple(conventions.with_roles_for_light_verbs(frames, nouns, words, reading.tree))

    def shown(self, example: Example, reading: Reading) -> Sentence:
        """The example's sentence with the predicted frames in place of its own."""
        only, frames = self.only, reading.frames
        is_ontonotes = self.settings.conventions == ONTONOTES
        if is_ontonotes or only and "noun" not in only:
            frames = self._with_light_verbs(example, reading)
        if is_ontonotes:
            if example.predicates is None and not self.backend.needs_predicates:
                frames = tuple(conventions.one_for_each_verb(frames, reading.tree))
            frames = tuple(map(conventions.with_one_word_as_verb, frames))
        if only:
            frames = tuple(frame for frame in frames if frame.pos in only)
        if self.settings.hide_empty:
            frames = tuple(frame for frame in frames if frame.arguments)
        language = self.settings.language or self.backend.language
        if language == DETECTED:
            language = example.language or language_of(" ".join(example.sentence.words))
        frames = self.trusted(frames, language)
        return example.sentence.with_labels(frames, reading.names, reading.further_columns)

    def label(self, examples: Sequence[Example]) -> list[Sentence]:
        return list(map(self.shown, examples, self.read(examples)))

    def windows(
        self, items: Iterable[Item | None], examples_of: Callable[[Item], Sequence[Sized]]
    ) -> Iterator[list[Item]]:
        """As many items at a time as are sorted together.

        A ``None`` ends a window early. An empty window says that no more is waiting.
        """
        window: list[Item] = []
        room = full = max(_WINDOW_TOKENS, 4 * self.batch_tokens)
        for item in chain(items, [None]):
            if item is not None:
                window.append(item)
                room -= 1 + sum(map(len, examples_of(item)))
            if item is None or room <= 0:
                yield from [window, []] if item is None else [window]
                window, room = [], full

    def read_each(
        self,
        items: Iterable[Item | None],
        examples_of: Callable[[Item], Sequence[Example]],
        *,
        go_on: bool = False,
    ) -> Iterator[tuple[Item, list[Reading]]]:
        """`read` for a stream. The network runs one window while the caller has the one before."""
        begun: deque[tuple[list[Item], list[Sequence[Example]], Begun]] = deque()
        with self._pool() as pool:
            for window in self.windows(items, examples_of):
                examples = [*map(examples_of, window)]
                begun.append((window, examples, self._begin([*chain(*examples)], pool, go_on)))
                if pool is None or len(begun) > 1:
                    window, examples, finish = begun.popleft()
                    readings = iter(finish())
                    for item, own in zip(window, examples, strict=True):
                        yield item, list(islice(readings, len(own)))

    def run(self, jobs: Iterable[Job | None]) -> Iterator[Answered]:
        """Answer jobs in order. At a ``None``, all that came before it are answered at once."""
        for job, readings in self.read_each(jobs, lambda job: job.examples):
            yield job, list(map(self.shown, job.examples, readings))
