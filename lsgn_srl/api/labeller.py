"""The Python API behind `lsgn_srl.load`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, overload

from lsgn_srl.api.opening import open_engine
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.workers import spread
from lsgn_srl.structures import Sentence


@dataclass(frozen=True)
class LabelledText:
    """A text's sentences with their frames. Offsets index the whole text."""

    sentences: tuple[Sentence, ...]

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, index: int) -> Sentence:
        return self.sentences[index]

    def to_json(self) -> dict[str, Any]:
        """The answer that a ``{"text": ...}`` request gets."""
        return {"sentences": [to_answer(sentence) for sentence in self.sentences]}

    def _repr_html_(self) -> str:
        """Jupyter draws the frames with this."""
        from lsgn_srl.analysis.drawing.layout import view  # Slow to import, and seldom needed.
        from lsgn_srl.analysis.drawing.pages import frames_fragment

        return frames_fragment(map(view, self.sentences))


def _label_texts(
    engine: Engine, requests: Iterable[dict[str, Any]]
) -> Iterator[LabelledText | str]:
    """Each request's sentences, or what is wrong with it."""
    for job, sentences in engine.run(map(engine.job, requests)):
        yield LabelledText(tuple(sentences)) if job.error is None else job.error


class Labeller:
    """Labels text. Input that cannot be labelled raises `SrlError`.

    Several threads can share one. It is pickled as its settings, and opens its model again.
    """

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._on_torch: Engine | None = None

    def __call__(self, text: str) -> LabelledText:
        """Split a text into sentences, and label them."""
        return self._one({"text": text})

    def label_tokens(
        self, tokens: Sequence[str], predicates: Sequence[int] | None = None
    ) -> LabelledText:
        """Label one sentence with exactly these words and, if given, exactly these predicates."""
        return self._one({"tokens": tokens, "predicates": predicates})

    def raw_scores(
        self, tokens: Sequence[str], predicates: Sequence[int] | None = None
    ) -> dict[str, Any]:
        """The network's own scores for one sentence, before decoding. It runs on torch."""
        from lsgn_srl.plugin.backend import torch_of

        if self._on_torch is None:
            is_torch = hasattr(self.engine.backend, "raw_scores")
            settings = replace(self.engine.settings, backend="torch", precision=None)
            self._on_torch = self.engine if is_torch else open_engine(settings)
        job = self.engine.job({"tokens": tokens, "predicates": predicates})
        if job.error is not None:
            raise SrlError(job.error)
        return torch_of(self._on_torch).raw_scores(job.examples[0])

    @overload
    def stream(
        self, texts: Iterable[str], *, errors: Literal["raise"] = ...
    ) -> Iterator[LabelledText]: ...

    @overload
    def stream(
        self, texts: Iterable[str], *, errors: Literal["yield"]
    ) -> Iterator[LabelledText | SrlError]: ...

    def stream(
        self, texts: Iterable[str], *, errors: str = "raise"
    ) -> Iterator[LabelledText | SrlError]:
        """Label many texts in order, in batches and in bounded memory.

        The error of a bad text names its index. With ``errors="yield"`` it takes the text's place.
        """
        if isinstance(texts, str):
            raise SrlError("stream takes several texts; call the labeller itself for one")
        if errors not in ("raise", "yield"):
            raise SrlError(f'errors is "raise" or "yield", not {errors!r}')
        return self._stream(texts, errors)

    def _stream(self, texts: Iterable[str], errors: str) -> Iterator[LabelledText | SrlError]:
        requests = ({"text": text} for text in texts)
        results = spread(self.engine, _label_texts, requests, lambda one: len(str(one["text"])))
        for index, result in enumerate(results):
            if isinstance(result, LabelledText):
                yield result
                continue
            error = SrlError(f"text {index}: {result}")
            if errors == "raise":
                raise error
            yield error

    def _one(self, request: dict[str, Any]) -> LabelledText:
        job = self.engine.job(request)
        if job.error is not None:
            raise SrlError(job.error)
        return LabelledText(tuple(self.engine.label(job.examples)))
