"""The scorers against equations 5 to 11, with the wide vectors that the real ones never build."""

import pytest
import torch
from lsgn_srl.plugin.modules.span_scorer import Spans, SpanScorer, Tokens

from lsgn_srl.plugin.modules import span_scorer
from lsgn_srl.plugin.modules.beam import pick

SIZES = {
    "context_dim": 5,
    "head_dim": 4,
    "num_roles": 3,
    "max_width": 4,
    "width_dim": 2,
    "hidden_dim": 6,
}


def span_vector(scorer, context, heads, first, last):
    attention = scorer.head_attention(context[first : last + 1]).softmax(0)
    head = (attention * heads[first : last + 1]).sum(0)
    width = scorer.width_embedding[0].weight[min(last - first, scorer.max_width - 1)]
    return torch.cat([context[first], context[last], head, width])


def wide_weight(layer):
    return torch.cat([*layer.ends.weight.chunk(2), layer.head.weight, layer.width.weight], dim=1)


@pytest.mark.parametrize("length", [1, 3, 40])
def test_the_equations(length, monkeypatch):
    monkeypatch.setattr(span_scorer, "_CPU_PAIRS", 10)
    torch.manual_seed(0)
    scorer = SpanScorer(**SIZES, depth=2, dropout=0.5, score_predicates=True).eval()
    tokens = Tokens(torch.randn(2, length, 5), torch.randn(2, length, 4))
    every = [(a, b) for a in range(length) for b in range(a, min(length, a + 4))]
    spans, unary = scorer.score_all_spans(tokens)
    assert torch.stack(spans, 2).tolist() == [[list(span) for span in every]] * 2
    predicates = torch.randint(length, (2, 3))
    pairs = scorer.score_pairs(tokens, predicates, pick(tokens.context, predicates), spans)
    pair_weight = torch.cat([wide_weight(scorer.pair_span), scorer.pair_predicate.weight], dim=1)
    for row, (context, heads) in enumerate(zip(*tokens, strict=True)):
        for column, span in enumerate(every):
            g = span_vector(scorer, context, heads, *span)
            hidden = wide_weight(scorer.span_input) @ g + scorer.span_input.width.bias
            torch.testing.assert_close(unary[row, column], scorer.span_mlp(hidden))
            for slot, predicate in enumerate(predicates[row]):
                hidden = pair_weight @ torch.cat([g, context[predicate]])
                expected = scorer.pair_mlp(hidden + scorer.pair_span.width.bias)
                torch.testing.assert_close(pairs[row, slot, column], expected)


def test_the_product_and_the_distances_on_spans_of_any_width():
    torch.manual_seed(0)
    extras = {"distance_features": True, "pair_product": True}
    scorer = SpanScorer(**SIZES, **extras, depth=2, dropout=0, score_predicates=True)
    tokens = Tokens(torch.randn(1, 70, 5), torch.randn(1, 70, 4))
    [context], [heads] = tokens
    ends = [(0, 0), (33, 36), (2, 69), (69, 69)]
    spans = Spans(*torch.tensor(ends).T[:, None])
    [unary] = scorer.score_spans(tokens, spans)
    [pairs] = scorer.score_pairs(tokens, torch.arange(70)[None], tokens.context, spans)
    for column, (first, last) in enumerate(ends):
        g = span_vector(scorer, context, heads, first, last)
        hidden = wide_weight(scorer.span_input) @ g + scorer.span_input.width.bias
        torch.testing.assert_close(unary[column], scorer.span_mlp(hidden))
        span_side = wide_weight(scorer.pair_span) @ g + scorer.pair_span.width.bias
        for p, vector in enumerate(context):
            distance = first - p if first > p else last - p if last < p else 0
            size = sum(abs(distance) >= bound for bound in (1, 2, 3, 4, 5, 8, 16, 32))
            hidden = (
                span_side + scorer.pair_predicate(vector) + span_side * scorer.pair_gain(vector)
            )
            hidden = hidden + scorer.distance.weight[8 + (size if distance > 0 else -size)]
            torch.testing.assert_close(pairs[p, column], scorer.pair_mlp(hidden))


def test_every_tensor_follows_the_device():
    extras = {"distance_features": True, "pair_product": True, "span_classes": 2}
    scorer = SpanScorer(**SIZES, **extras, depth=2, dropout=0.1, score_predicates=True).to("meta")
    tokens = Tokens(torch.empty(2, 40, 5, device="meta"), torch.empty(2, 40, 4, device="meta"))
    spans, _ = scorer.score_all_spans(tokens)
    few = Spans(spans.first[:, :7], spans.last[:, :7])
    pairs = scorer.score_pairs(tokens, spans.first[:, :3], tokens.context[:, :3], few)
    assert pairs.is_meta and pairs.shape == (2, 3, 7, 3)
