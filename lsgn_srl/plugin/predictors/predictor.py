"""The one predictor, for ``allennlp predict`` and for code written against AllenNLP."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Optional, cast

from allennlp.common.file_utils import cached_path
from allennlp.common.util import sanitize
from allennlp.data import DatasetReader, Instance, Token
from allennlp.models import Model
from allennlp.predictors import Predictor

from lsgn_srl.formats.answers import describe, to_answer
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import STANDARD_STREAM, Line, scan_lines
from lsgn_srl.labelling.conventions import VERB_TAGS
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.requests import Job, LineRequest
from lsgn_srl.labelling.settings import PROPBANK, Settings
from lsgn_srl.plugin.backend import TorchBackend, torch_of
from lsgn_srl.plugin.dataset_readers.example_field import example_of
from lsgn_srl.plugin.predictors.probe import WordProbe
from lsgn_srl.plugin.predictors.tokenizer import TaggingTokenizer
from lsgn_srl.structures import Argument, Sentence, bio

Json = dict[str, Any]


@Predictor.register("lsgn_srl")
class SrlPredictor(Predictor):
    """One answer a request, in order; a request that cannot be read gets an error as its answer.

    ``hide_empty`` leaves out frames without arguments. ``language`` overrides the reader's.
    ``only`` keeps the frames of ``verbs``, ``nouns`` or ``adjectives``. With ``raw_scores``, each
    sentence of an answer also has the network's own scores. With ``conventions`` set to
    ``ontonotes``, frames are as allennlp-models gives them.
    """

    #: Failed requests in this process, since AllenNLP's command keeps its predictor to itself.
    failures = 0

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        hide_empty: bool = False,
        language: Optional[str] = None,
        only: Optional[list[str]] = None,
        raw_scores: bool = False,
        conventions: str = PROPBANK,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        code = language and language.partition("_")[0]  # allennlp-models takes en_core_web_sm.
        settings = Settings(
            hide_empty=hide_empty, language=code, only=only, conventions=conventions
        )
        self._engine = Engine(TorchBackend(model, dataset_reader), settings)
        self._gives_raw_scores, self._probe = raw_scores, WordProbe()
        self._tokenizer = TaggingTokenizer(self._engine)

    def predict(self, sentence: str) -> Json:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> Json:
        return self.predict_json({"tokens": tokenized_sentence})

    def predict_json(self, inputs: Json) -> Json:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: list[Json]) -> list[Json]:
        return [self._answer(*found) for found in self._engine.run(map(self._engine.job, inputs))]

    def _answer(self, job: Job, sentences: list[Sentence]) -> Json:
        answer = job.answer(sentences)
        SrlPredictor.failures += job.error is not None
        if self._gives_raw_scores:
            for example, own in zip(job.examples, answer.get("sentences", [answer]), strict=False):
                scores = torch_of(self._engine).raw_scores(example) if len(example) else {}
                own["raw_scores"] = sanitize(scores)
        return answer

    def predict_instance(self, instance: Instance) -> Json:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[Json]:
        return [to_answer(s) for s in self._engine.label([example_of(i) for i in instances])]

    def tokens_to_instances(self, tokens: Sequence[Token]) -> list[Instance]:
        """One instance for each verb: by the tokens' own ``pos_``, or else by the model's."""
        tags = [token.pos_ for token in tokens]
        if not any(tags):
            tags = self._tokenizer.word_classes(Sentence(tuple(token.text for token in tokens)))
        words = range(len(tokens))
        return [
            self._dataset_reader.text_to_instance(tokens, [int(word == verb) for word in words])
            for verb in words
            if tags[verb] in VERB_TAGS
        ]

    def _sentence_to_srl_instances(self, json_dict: Json) -> list[Instance]:
        return self.tokens_to_instances(self._tokenizer.tokenize(json_dict["sentence"]))

    def predict_instances(self, instances: list[Instance]) -> Json:
        """One answer for the instances of one sentence, with their frames in their order."""
        examples = [*map(example_of, instances)]
        if len({example.sentence.words for example in examples}) != 1:
            raise SrlError("predict_instances takes one or more instances of one sentence")
        asked = [word for example in examples for word in example.known_predicates]
        answer = self.predict_json({"tokens": examples[0].sentence.words, "predicates": asked})
        if "error" in answer:
            raise SrlError(answer["error"])
        frames = {frame["index"]: frame for frame in answer["verbs"]}
        return answer | {"verbs": [frames[word] for word in asked if word in frames]}

    @staticmethod
    def make_srl_string(words: Sequence[str], tags: Sequence[str]) -> str:
        return describe(words, bio.from_tags(tags))

    def _json_to_instance(self, json_dict: Json) -> Instance:
        job = self._engine.job(json_dict)
        if job.error is not None or len(job.examples) != 1:
            raise SrlError(job.error or "an instance is one sentence, and this text is not")
        return self._dataset_reader.text_to_instance(job.examples[0])

    def json_to_labeled_instances(self, inputs: Json) -> list[Instance]:
        """One for each argument of the answer, in order. A request's ``explain`` narrows them.

        It can have the index of a ``predicate``, a ``role``, or both.
        """
        instance, wanted = self._json_to_instance(inputs), inputs.get("explain", {})

        def is_wanted(one: Instance) -> bool:
            predicate, argument = cast(Any, example_of(one).focus)
            return {"predicate": predicate, "role": argument.role}.items() >= wanted.items()

        found = self.predictions_to_labeled_instances(instance, self.predict_instance(instance))
        if wanted and not any(map(is_wanted, found)):
            raise SrlError(f'"explain": the answer has no argument with {wanted}')
        return [*filter(is_wanted, found)]

    def predictions_to_labeled_instances(self, instance: Instance, outputs: Json) -> list[Instance]:
        focuses = (
            (frame["index"], Argument(argument["role"], argument["start"], argument["end"]))
            for frame in outputs.get("answer", outputs)["verbs"]
            for argument in frame["arguments"]
        )
        example = example_of(instance)
        return [self._dataset_reader.text_to_instance(replace(example, focus=f)) for f in focuses]

    def get_interpretable_layer(self) -> WordProbe:
        return self._probe

    def get_gradients(self, instances: list[Instance]) -> tuple[Json, Json]:
        if len(instances) != 1:
            raise SrlError("a gradient is that of one argument; give one instance at a time")
        with self._probe.inside(self._model):
            return super().get_gradients(instances)

    def load_line(self, line: str) -> Json:
        return LineRequest(Line("", 0, line.removeprefix("\ufeff")))

    def numbered_requests(self, path: str) -> Iterator[Json]:
        """The requests of a file. `compat` has ``allennlp predict`` read them here."""
        lines = scan_lines(path if path == STANDARD_STREAM else cached_path(path))
        return (LineRequest(line) for line in lines if line.fault or line.text.strip())
