"""A model's predictions on the gold sentences, and the analyses that apply to its kind."""

from collections.abc import Sequence
from typing import Any

from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.plugin.backend import torch_of
from lsgn_srl.plugin.inspection import beams, tags
from lsgn_srl.plugin.models.predicate_detector import PredicateDetector
from lsgn_srl.plugin.models.span_graph import SpanGraph
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.syntax import constituents


def predict(engine: Engine, gold: Sequence[Sentence]) -> list[Sentence]:
    """A model that does not find predicates takes the gold ones."""
    return engine.label([Example(sentence) for sentence in gold])


def inspect(
    engine: Engine, gold: Sequence[Sentence], beams_of: str | None
) -> tuple[dict[str, Any], dict[str, str]]:
    """The figures, and the analyses that were left out, each with the reason."""
    figures: dict[str, Any] = {}
    skipped = {}
    if isinstance(torch_of(engine).model, SpanGraph):
        figures["beam_recall"] = beams.beam_recall(engine, gold)
        if any("pos" in sentence.layers for sentence in gold):
            figures["pos_rules"] = beams.pos_rules(gold)
        else:
            skipped["pos_rules"] = "the gold data has no part-of-speech tags"
        if beams_of is not None:
            job = engine.job({"sentence": beams_of, "predicates": []})
            if job.error is not None or not job.examples[0]:
                raise SrlError(f"--beams: {job.error or 'the sentence has no words'}")
            figures["beams"] = beams.sentence_beams(engine, job.examples[0].sentence)
        return figures, skipped
    if beams_of is not None:
        skipped["beams"] = "only a span graph has beams"
    if isinstance(torch_of(engine).model, PredicateDetector):
        return figures, skipped | {"tags": "a predicate detector gives no BIO tags"}
    figures["tags"] = tags.token_statistics(engine, gold)
    if any(map(constituents, gold)):
        figures["syntax_penalties"] = tags.syntax_penalties(engine, gold)
    else:
        skipped["syntax_penalties"] = "the gold data has no parse trees"
    return figures, skipped
