"""Running a backend over a stream, in batches of like length, with the order restored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling import stretches
from lsgn_srl.labelling.backend import Backend
from lsgn_srl.labelling.batching import cost, group_by_length
from lsgn_srl.labelling.requests import Job, make_job
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures import Frame, Sentence
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading
from lsgn_srl.structures.syntax import PREDICATE_KINDS

_PADDING_SHARE = 0.2
# Sorting sees this many tokens at a time, or four batches if that is more. It bounds the memory.
_WINDOW_TOKENS = 24_000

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
        self.backend, self._reopen = backend, reopen
        self.only = word_classes(settings.only, backend)
        self.settings = replace(settings, only=self.only)
        self.splitter = Splitter(settings.language or backend.language)
        self.batch_tokens = settings.batch_tokens or backend.batch_tokens

    def __reduce__(self) -> tuple[Any, ...]:
        if self._reopen is None:
            return Engine, (self.backend, self.settings)
        return self._reopen, (self.settings,)

    def job(self, request: object) -> Job:
        return make_job(request, self.splitter, needs_predicates=self.backend.needs_predicates)

    def batches(self, examples: Sequence[Example]) -> Iterator[list[int]]:
        """The indices of the examples that have words, grouped by length."""
        costs, budget = (
            [cost(self.backend.length(example)) for example in examples],
            self.batch_tokens,
        )
        return group_by_length(costs, max_size=budget, max_padding=budget * _PADDING_SHARE)

    def _shows(self, frame: Frame) -> bool:
        is_hidden = self.settings.hide_empty and not frame.arguments
        return not is_hidden and (not self.only or frame.pos in self.only)

    def read(self, examples: Sequence[Example]) -> list[Reading]:
        """All that the model says of each sentence, whatever ``hide_empty`` and ``only`` show."""
        cuts = [stretches.cut(example, self.backend.longest_stretch) for example in examples]
        parts = [stretch.example for cut in cuts for stretch in cut]
        readings = [Reading(())] * len(parts)
        for indices in self.batches(parts):
            batch = [parts[index] for index in indices]
            for index, reading in zip(indices, self.backend.label(batch), strict=True):
                readings[index] = reading
        in_order = iter(readings)
        return [stretches.join(cut, list(islice(in_order, len(cut)))) for cut in cuts]

    def label(self, examples: Sequence[Example]) -> list[Sentence]:
        """Each example's sentence with the predicted frames in place of its own."""
        return [
            replace(example.sentence, frames=tuple(filter(self._shows, reading.frames)))
            for example, reading in zip(examples, self.read(examples), strict=True)
        ]

    def run(self, jobs: Iterable[Job | None]) -> Iterator[Answered]:
        """Answer jobs in order. At a ``None``, all that came before it are answered at once."""
        window: list[Job] = []
        room = full = max(_WINDOW_TOKENS, 4 * self.batch_tokens)
        for job in jobs:
            if job is not None:
                window.append(job)
                room -= 1 + sum(map(len, job.examples))
            if job is None or room <= 0:
                yield from self._answer(window)
                window, room = [], full
        yield from self._answer(window)

    def _answer(self, jobs: Sequence[Job]) -> Iterator[Answered]:
        sentences = iter(self.label([example for job in jobs for example in job.examples]))
        return ((job, list(islice(sentences, len(job.examples)))) for job in jobs)
