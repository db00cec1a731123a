"""End-to-end labelling in two steps (He et al. 2017, section 3.5)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model

from lsgn_srl.io.errors import SrlError
from lsgn_srl.plugin.models.base import Frames, SrlModel
from lsgn_srl.plugin.models.member import Member
from lsgn_srl.plugin.models.predicate_detector import PredicateDetector
from lsgn_srl.plugin.models.tagging import TaggingModel, TagScores
from lsgn_srl.structures.example import Example


class PipelineScores(NamedTuple):
    detected: list[Frames]
    examples: list[Example]  # With the detected predicates given.
    tags: TagScores


def check_stages(detector: Model, tagger: Model) -> None:
    if not isinstance(detector, PredicateDetector):
        raise SrlError(
            f"a pipeline starts with a predicate detector, not a {type(detector).__name__}"
        )
    if not isinstance(tagger, TaggingModel):
        raise SrlError(
            f"a pipeline ends with a tagger or an ensemble, not a {type(tagger).__name__}"
        )


@Model.register("lsgn_pipeline")
class Pipeline(SrlModel[PipelineScores]):
    """A detector, then a tagger or an ensemble. A frame's score is the detector's.

    Args:
        detector, tagger: Each a model with its reader and vocabulary, from `lsgn-srl bundle`.
    """

    def __init__(self, vocab: Vocabulary, detector: Member, tagger: Member, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        check_stages(detector.model, tagger.model)
        self.detector, self.tagger = detector, tagger

    def score(
        self, tokens: TextFieldTensors, examples: Sequence[Example], **fields: Any
    ) -> PipelineScores:
        detected = self.detector.model.decode(self.detector(examples), examples)
        given = [
            replace(example, predicates=tuple(frame.predicate for frame in frames))
            for example, frames in zip(examples, detected, strict=True)
        ]
        return PipelineScores(detected, given, self.tagger(given))

    def decode(self, scored: PipelineScores, examples: Sequence[Example]) -> list[Frames]:
        tagged = self.tagger.model.decode(scored.tags, scored.examples)
        return [
            tuple(replace(frame, score=found.score) for frame, found in zip(*pair, strict=True))
            for pair in zip(tagged, scored.detected, strict=True)
        ]

    def extend_embedder_vocab(self, embedding_sources_mapping: Any = None) -> None:
        """Each member keeps the vocabulary that it was trained with."""
