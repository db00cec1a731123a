"""What a researcher can ask of one sentence: its raw scores, and the loss of one argument."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from lsgn_srl.plugin.models.span_graph.tensors import Forced, GraphInputs, GraphScores
from lsgn_srl.structures.example import Example


def _log_probabilities(scores: GraphScores) -> Tensor:
    """Equation 2. The null label is first. Shape: (predicate slots, argument slots, 1 + roles)"""
    return pad(scores.role_scores[-1][0].float(), (1, 0)).log_softmax(2)


def forced(example: Example, inputs: GraphInputs) -> Forced:
    """An interpreter changes the input, and the pair that it explains must stay in the beams."""
    assert example.focus is not None
    predicate, argument = example.focus
    positions = torch.arange(inputs.mask.size(1), device=inputs.mask.device)[None]
    return Forced(
        positions == predicate, lambda s: (s.first == argument.start) & (s.last == argument.end - 1)
    )


def argument_loss(scores: GraphScores, example: Example, roles: Sequence[str]) -> Tensor:
    assert example.focus is not None
    (predicate, argument), spans = example.focus, scores.pairs.spans
    slot = scores.predicates.indices[0].tolist().index(predicate)
    ends = list(zip(spans.first[0].tolist(), spans.last[0].tolist(), strict=True))
    span = ends.index((argument.start, argument.end - 1))
    return -_log_probabilities(scores)[slot, span, 1 + roles.index(argument.role)]


def raw_scores(scores: GraphScores, roles: Sequence[str]) -> dict[str, Any]:
    """Both beams have their best first."""
    predicates, arguments, spans = scores.predicates, scores.arguments, scores.pairs.spans
    slots, kept = predicates.mask[0], arguments.mask[0]
    tensors = {
        "predicates": predicates.indices[0, slots],
        "predicate_scores": predicates.scores[0, slots].float(),
        "spans": torch.stack([spans.first[0, kept], spans.last[0, kept] + 1], dim=1),
        "span_scores": arguments.scores[0, kept].float(),
        "role_probabilities": _log_probabilities(scores)[slots][:, kept].exp(),
        "word_vectors": scores.words.context[0].float(),
    }
    return {"roles": ["O", *roles]} | {name: found.cpu().numpy() for name, found in tensors.items()}
