"""The one predictor, for ``allennlp predict`` and for code written against AllenNLP."""

from collections.abc import Iterator
from typing import Any, Optional

from allennlp.common.file_utils import cached_path
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from lsgn_srl.formats.answers import to_answer
from lsgn_srl.io.files import STANDARD_STREAM, Line, scan_lines
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.requests import LineRequest
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.plugin.backend import TorchBackend
from lsgn_srl.plugin.dataset_readers.example_field import example_of

Json = dict[str, Any]


@Predictor.register("lsgn_srl")
class SrlPredictor(Predictor):
    """One answer a request, in order; a request that cannot be read gets an error as its answer.

    ``hide_empty`` leaves out frames without arguments. ``language`` overrides the reader's.
    ``only`` keeps the frames of ``verbs``, ``nouns`` or ``adjectives``.
    """

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        hide_empty: bool = False,
        language: Optional[str] = None,
        only: Optional[list[str]] = None,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        settings = Settings(hide_empty=hide_empty, language=language, only=only)
        self._engine = Engine(TorchBackend(model, dataset_reader), settings)

    def predict(self, sentence: str) -> Json:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> Json:
        return self.predict_json({"tokens": tokenized_sentence})

    def predict_json(self, inputs: Json) -> Json:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[Json]) -> list[Json]:
        answered = self._engine.run(map(self._engine.job, inputs))
        return [job.answer(sentences) for job, sentences in answered]

    def predict_instance(self, instance: Instance) -> Json:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Json]:
        return [to_answer(s) for s in self._engine.label([example_of(i) for i in instances])]

    def load_line(self, line: str) -> Json:
        return LineRequest(Line("", 0, line.removeprefix("\ufeff")))

    def numbered_requests(self, path: str) -> Iterator[Json]:
        """The requests of a file. `compat` has ``allennlp predict`` read them here."""
        lines = scan_lines(path if path == STANDARD_STREAM else cached_path(path))
        return (LineRequest(line) for line in lines if line.fault or line.text.strip())
