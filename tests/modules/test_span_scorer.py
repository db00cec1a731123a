"""The scorers against equations 5 to 11, with the wide vectors that the real ones never build."""

import pytest
import torch

from lsgn_srl.modules import span_scorer
from lsgn_srl.modules.span_scorer import SpanScorer, Tokens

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
    width = scorer.width_embedding[0].weight[last - first]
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
    keys, unary = scorer.score_spans(tokens)
    assert torch.stack(scorer.end_points(keys), 1).tolist() == [list(span) for span in every]
    predicates = torch.randint(length, (2, 3))
    pairs = scorer.score_pairs(tokens, predicates, keys.expand(2, -1))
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


def test_every_tensor_follows_the_device():
    extras = {"distance_features": True, "pair_product": True, "span_classes": 2}
    scorer = SpanScorer(**SIZES, **extras, depth=2, dropout=0.1, score_predicates=True).to("meta")
    tokens = Tokens(torch.empty(2, 40, 5, device="meta"), torch.empty(2, 40, 4, device="meta"))
    keys, _ = scorer.score_spans(tokens)
    pairs = scorer.score_pairs(tokens, keys[:3].expand(2, -1), keys[:7].expand(2, -1))
    assert pairs.is_meta and pairs.shape == (2, 3, 7, 3)
