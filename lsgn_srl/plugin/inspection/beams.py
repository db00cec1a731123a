"""What the span graph's beams keep (He et al. 2018, Figures 4 and 5)."""

from collections.abc import Sequence
from math import inf
from typing import Any

from lsgn_srl.labelling.engine import Engine
from lsgn_srl.plugin.backend import torch_of
from lsgn_srl.scoring.official import ratio
from lsgn_srl.structures import Sentence, Span
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.syntax import word_class

_PER_WORD = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.2)
_POS_RULES = (("verb",), ("verb", "noun"), ("verb", "noun", "adjective"))


def _with_arguments(sentence: Sentence) -> list[int]:
    return [frame.predicate for frame in sentence.frames if frame.arguments]


def _spans(spans: Any, row: int) -> list[Span]:
    return list(map(Span, spans.first[row].tolist(), (spans.last[row] + 1).tolist()))


def gold_ranks(engine: Engine, gold: Sequence[Sentence]) -> dict[str, list[list[float]]]:
    """For each sentence, the ranks of its gold spans and of its predicates that have arguments."""
    ranks: dict[str, list[list[float]]] = {
        name: [[] for _ in gold] for name in ("predicates", "arguments")
    }
    examples = [Example(sentence) for sentence in gold]
    for indices in engine.batches(examples):
        scored = torch_of(engine).score([examples[index] for index in indices]).scores
        for row, index in enumerate(indices):
            sentence = gold[index]
            ends, mask, span_scores, _ = scored.candidates
            scores = span_scores[row, :, 0].masked_fill(~mask[row], -inf)
            order = scores.argsort(descending=True)[: int(mask[row].sum())].tolist()
            scored_spans = _spans(ends, row)
            spans = {scored_spans[place]: rank for rank, place in enumerate(order)}
            words = scored.predicate_scores[row, : len(sentence)].argsort(descending=True).tolist()
            wanted = {argument.span for frame in sentence.frames for argument in frame.arguments}
            ranks["arguments"][index] = [spans.get(span, inf) for span in wanted]
            ranks["predicates"][index] = [*map(words.index, _with_arguments(sentence))]
    if torch_of(engine).model.needs_predicates:
        del ranks["predicates"]
    return ranks


def kept_in_beam(ranks: Sequence[float], per_word: float, length: int) -> int:
    """The beam has the paper's size, without a model's extra slots."""
    return sum(rank < max(1, int(per_word * length)) for rank in ranks)


def beam_recall(engine: Engine, gold: Sequence[Sentence]) -> dict[str, dict[float, float]]:
    """The share of gold spans and predicates that a beam of each size keeps."""

    def recall(ranks: Sequence[Sequence[float]], size: float) -> float:
        kept = (kept_in_beam(own, size, len(s)) for own, s in zip(ranks, gold, strict=True))
        return ratio(sum(kept), sum(map(len, ranks)))

    return {
        name: {size: recall(ranks, size) for size in _PER_WORD}
        for name, ranks in gold_ranks(engine, gold).items()
    }


def pos_rules(gold: Sequence[Sentence]) -> dict[str, dict[str, float]]:
    """The cost and the recall of taking every word of some classes, by the gold tags."""
    words = [word_class(s, index) for s in gold for index in range(len(s))]
    predicates = [word_class(s, index) for s in gold for index in _with_arguments(s)]
    return {
        " + ".join(rule): {
            "per_word": ratio(sum(name in rule for name in words), len(words)),
            "recall": ratio(sum(name in rule for name in predicates), len(predicates)),
        }
        for rule in _POS_RULES
    }


def sentence_beams(engine: Engine, sentence: Sentence) -> dict[str, list[dict[str, Any]]]:
    """One sentence's beams, best first, with their unary scores."""
    scored = torch_of(engine).score([Example(sentence)]).scores
    spans = {
        "predicates": [Span(i, i + 1) for i in scored.predicates.indices[0].tolist()],
        "arguments": _spans(scored.pairs.spans, 0),
    }
    return {
        name: [
            {"text": sentence.text_of(span), **span._asdict(), "score": score}
            for span, score, real in zip(found, beam.scores[0].tolist(), beam.mask[0], strict=True)
            if real
        ]
        for (name, found), beam in zip(
            spans.items(), (scored.predicates, scored.arguments), strict=True
        )
    }
