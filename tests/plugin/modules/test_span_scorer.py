"""The scorers against equations 5 to 11, with the wide vectors that the real ones never build."""

import pytest
import torch
from allennlp.common import Lazy, Params
from allennlp.modules.span_extractors import SpanExtractor

from lsgn_srl.plugin.models.span_graph import pairs as pair_scorers
from lsgn_srl.plugin.models.span_graph.spans import ExtractedFeatures, PaperFeatures, SpanScorer
from lsgn_srl.plugin.models.span_graph.tensors import Pairs, Spans, Tokens
from lsgn_srl.plugin.modules.beam import pick


def scorers(dropout, categories=0, features=None, **extras):
    sizes = {"context_dim": 5, "hidden_dim": 6, "mlp_depth": 2, "dropout": dropout}
    features = features or PaperFeatures(5, 4, max_span_width=4, width_dim=2, dropout=dropout)
    unary = SpanScorer(features, score_predicates=True, categories=categories, **sizes)
    mlp = pair_scorers.MlpScorer(span_dim=features.get_output_dim(), num_roles=3, **sizes, **extras)
    return torch.nn.ModuleList([unary, mlp])


def score_pairs(scorer, mlp, tokens, positions, spans):
    sides = pick(tokens.context, positions), scorer.as_arguments(tokens, spans)
    return mlp(Pairs(*sides, positions, spans))


def span_vector(scorer, context, heads, first, last):
    attention = scorer.features.head_attention(context[first : last + 1]).softmax(0)
    head = (attention * heads[first : last + 1]).sum(0)
    width = scorer.features.width_embedding[0].weight[min(last - first, 3)]
    return torch.cat([context[first], context[last], head, width])


def wide_weight(layer):
    return torch.cat([*layer.ends.weight.chunk(2), layer.head.weight, layer.width.weight], dim=1)


@pytest.mark.parametrize("length", [1, 3, 40])
def test_the_equations(length, monkeypatch):
    monkeypatch.setattr(pair_scorers, "_CPU_PAIRS", 10)
    torch.manual_seed(0)
    scorer, mlp = scorers(0.5).eval()
    tokens = Tokens(torch.randn(2, length, 5), torch.randn(2, length, 4))
    every = [(a, b) for a in range(length) for b in range(a, min(length, a + 4))]
    spans, unary = scorer.score_narrow_spans(tokens, 4)
    assert torch.stack(spans, 2).tolist() == [[list(span) for span in every]] * 2
    predicates = torch.randint(length, (2, 3))
    pairs = score_pairs(scorer, mlp, tokens, predicates, spans)
    pair_weight = torch.cat([wide_weight(scorer.pair_span), mlp.pair_predicate.weight], dim=1)
    for row, (context, heads) in enumerate(zip(*tokens, strict=True)):
        for column, span in enumerate(every):
            g = span_vector(scorer, context, heads, *span)
            hidden = wide_weight(scorer.span_input) @ g + scorer.span_input.width.bias
            torch.testing.assert_close(unary[row, column], scorer.span_mlp(hidden))
            for slot, predicate in enumerate(predicates[row]):
                hidden = pair_weight @ torch.cat([g, context[predicate]])
                expected = mlp.pair_mlp(hidden + scorer.pair_span.width.bias)
                torch.testing.assert_close(pairs[row, slot, column], expected)


def test_the_product_and_the_distances_on_spans_of_any_width():
    torch.manual_seed(0)
    scorer, mlp = scorers(0, distance=True, product=True)
    tokens = Tokens(torch.randn(1, 70, 5), torch.randn(1, 70, 4))
    [context], [heads] = tokens
    ends = [(0, 0), (33, 36), (2, 69), (69, 69)]
    spans = Spans(*torch.tensor(ends).T[:, None])
    [unary] = scorer.score_spans(tokens, spans)
    [pairs] = score_pairs(scorer, mlp, tokens, torch.arange(70)[None], spans)
    for column, (first, last) in enumerate(ends):
        g = span_vector(scorer, context, heads, first, last)
        hidden = wide_weight(scorer.span_input) @ g + scorer.span_input.width.bias
        torch.testing.assert_close(unary[column], scorer.span_mlp(hidden))
        span_side = wide_weight(scorer.pair_span) @ g + scorer.pair_span.width.bias
        for p, vector in enumerate(context):
            distance = first - p if first > p else last - p if last < p else 0
            size = sum(abs(distance) >= bound for bound in (1, 2, 3, 4, 5, 8, 16, 32))
            hidden = span_side + mlp.pair_predicate(vector) + span_side * mlp.pair_gain(vector)
            hidden = hidden + mlp.distance.weight[8 + (size if distance > 0 else -size)]
            torch.testing.assert_close(pairs[p, column], mlp.pair_mlp(hidden))


def test_every_tensor_follows_the_device():
    scorer, mlp = scorers(0.1, categories=1, distance=True, product=True).to("meta")
    tokens = Tokens(torch.empty(2, 40, 5, device="meta"), torch.empty(2, 40, 4, device="meta"))
    spans, _ = scorer.score_narrow_spans(tokens, 4)
    few = Spans(spans.first[:, :7], spans.last[:, :7])
    pairs = score_pairs(scorer, mlp, tokens, spans.first[:, :3], few)
    assert pairs.is_meta and pairs.shape == (2, 3, 7, 3)


def test_the_biaffine_scorer_is_one_form_a_role():
    scorer = pair_scorers.BiaffineScorer(5, 6, num_roles=3, dropout=0, dim=4)
    torch.nn.init.normal_(scorer.forms)
    predicates, arguments, one = torch.randn(1, 2, 5), torch.randn(1, 7, 6), torch.ones(1)
    found = scorer(Pairs(predicates, arguments, None, None))
    for p, a, role in (0, 0, 0), (1, 6, 2), (0, 3, 1):
        left = torch.cat([scorer.predicate(predicates[0, p]), one])
        right = torch.cat([scorer.argument(arguments[0, a]), one])
        torch.testing.assert_close(found[0, p, a, role], left @ scorer.forms[..., role] @ right)


def test_an_extractor_of_allennlps_gives_the_features():
    features = ExtractedFeatures(5, Lazy(SpanExtractor, Params({"type": "endpoint"})))
    (scorer, _), context = scorers(0, features=features), torch.randn(1, 6, 5)
    spans, found = scorer.score_narrow_spans(Tokens(context, context), 4)
    g = torch.cat([context[0, spans.first[0]], context[0, spans.last[0]]], dim=1)
    torch.testing.assert_close(found[0], scorer.span_mlp(scorer.span_input(g)))
