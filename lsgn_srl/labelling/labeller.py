"""The Python API behind `lsgn_srl.load`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from lsgn_srl.errors import SrlError
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.predictors.engine import Engine
from lsgn_srl.predictors.requests import Job
from lsgn_srl.structures import Sentence
from lsgn_srl.visualization.layout import view
from lsgn_srl.visualization.pages import frames_fragment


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
        return frames_fragment(map(view, self.sentences))


class Labeller:
    """Labels text. Input that cannot be labelled raises `SrlError`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def __call__(self, text: str) -> LabelledText:
        """Split a text into sentences, and label them."""
        return next(self.stream([text]))

    def stream(self, texts: Iterable[str]) -> Iterator[LabelledText]:
        """Label many texts in order, in batches and in bounded memory."""
        if isinstance(texts, str):
            raise SrlError("stream takes several texts; call the labeller itself for one")
        return self._run(self._engine.job({"text": text}) for text in texts)

    def label_tokens(
        self, tokens: Sequence[str], predicates: Sequence[int] | None = None
    ) -> LabelledText:
        """Label one sentence with exactly these words and, if given, exactly these predicates."""
        return next(self._run([self._engine.job({"tokens": tokens, "predicates": predicates})]))

    def _run(self, jobs: Iterable[Job]) -> Iterator[LabelledText]:
        for job, sentences in self._engine.run(jobs):
            if job.error is not None:
                raise SrlError(job.error)
            yield LabelledText(tuple(sentences))
