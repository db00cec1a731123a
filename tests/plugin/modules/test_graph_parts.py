"""The proposer, the roleset head and the second pass, each against its definition in loops."""

import cmath
import math

import torch
from allennlp.data import Vocabulary
from torch.testing import assert_close

from lsgn_srl.decoding.senses import PropBankSenses
from lsgn_srl.language.english import features
from lsgn_srl.plugin.models.span_graph.proposers import RotaryProposer
from lsgn_srl.plugin.models.span_graph.rolesets import PropBankChooser
from lsgn_srl.plugin.models.span_graph.second_pass import FrameAttention
from lsgn_srl.plugin.models.span_graph.tensors import Spans


def randomised(module):
    torch.manual_seed(0)
    for parameter in module.requires_grad_(False).parameters():
        parameter.normal_(std=0.2)
    return module.eval()


def test_a_proposal_is_a_product_of_complex_numbers_turned_by_the_width():
    proposer = randomised(RotaryProposer(5, 30))
    context = torch.randn(1, 70, 5)
    found, vectors = proposer(context)[0], proposer.ends(context[0]).view(70, 2, 2, 2, 32)
    for kind, first, last in (0, 3, 3), (1, 0, 5), (0, 2, 69):
        total = 0
        for pair in range(32):
            start, end = (
                complex(*vectors[at, side, kind, :, pair]) for side, at in enumerate((first, last))
            )
            turn = cmath.exp(1j * (last - first) * 1000 ** (-pair / 31))
            total += (start.conjugate() * end * turn).real
        expected = total / 8 + proposer.width_bias.weight[min(last - first, 63), kind]
        assert_close(found[kind, first, last], expected, atol=1e-4, rtol=0)


def test_a_roleset_scores_by_its_features_its_evidence_and_its_particle():
    senses, words = PropBankSenses(["gave give.01"]), ["Ida", "gave", "it", "up"]
    head, context = (
        randomised(
            PropBankChooser(Vocabulary(tokens_to_add={"sense_labels": ["gave give.01"]}), 5)
        ),
        torch.randn(1, 4, 5),
    )
    arrays = {name: torch.from_numpy(array) for name, array in senses.arrays([words]).items()}
    found = head(context, torch.tensor([[1]]), arrays["options"], arrays["rolesets"])

    names, scores, bases = senses.names(words, 1), [], []
    for name, (_, code, _) in zip(names, arrays["options"][0, 1].tolist(), strict=False):
        rows = features.roleset_features(name)[: features.ROLESET_FEATURES]
        bases.append(sum(head.feature_embedding.weight[row] for row in rows) / 2)
        bases[-1] += head.own_embedding.weight[int(name == "give.01")]
        vector = bases[-1] + sum(
            head.evidence_embedding.weight[p] for p in features.evidence_parts()[code]
        )
        has_particle = name.startswith("give_up")
        vector += head.distance_embedding.weight[2 if has_particle else 0]
        vector += head.particle(context[0, 3]) / 4 if has_particle else 0
        scores.append(vector @ head.query(context[0, 1]))
    assert {"give.01", "give_up.07"} <= set(names)
    assert_close(found.scores[0, 0, : len(names)], torch.stack(scores))
    best = int(torch.stack(scores).argmax())
    assert_close(found.summary[0, 0], head.summary(bases[best]))
    slot = features.roleset_features(names[best])[features.ROLESET_FEATURES :][8:16]
    assert_close(found.slots[0, 0, 1], head.feature_embedding.weight[slot].sum(0) / 2)


def test_the_second_pass_is_one_layer_of_attention_over_a_frames_best_spans():
    layer, context = randomised(FrameAttention(5, 3, spans=3, sense_dim=4)), torch.randn(1, 7, 5)
    spans, predicate, vector = [(0, 1), (0, 0), (3, 6), (4, 5), (1, 3)], 2, torch.randn(5)
    scores, usable = torch.randn(5, 3), torch.tensor([True, True, True, True, False])
    ends = Spans(*torch.tensor([spans]).unbind(2))
    found, query = layer(
        context,
        torch.tensor([[predicate]]),
        vector[None, None],
        ends,
        usable[None, None],
        scores[None, None],
    )

    def relation(one, two):
        tests = one[0] <= two[1], one[1] >= two[0], one[0] <= two[0], one[1] >= two[1]
        return sum(2**bit for bit, holds in enumerate(tests) if holds)

    def normed(node):
        return (node - node.mean()) / (node.var(unbiased=False) + 1e-5).sqrt()

    chosen = sorted(range(4), key=lambda span: -scores[span].max())[:3]
    places, nodes = [(predicate, predicate), *(spans[span] for span in chosen)], [0]
    for span in chosen:
        first, last = (layer.ends(context[0, word]) for word in spans[span])
        beliefs = scores[span].exp() / (1 + scores[span].exp().sum())
        nodes.append(first[:128] + last[128:] + beliefs @ layer.role_vectors)
    shifts = (layer.relation_to_predicate.weight[relation(place, places[0])] for place in places)
    nodes = [
        node + shift + layer.predicate(vector) for node, shift in zip(nodes, shifts, strict=True)
    ]
    projected = [layer.attention_input(normed(node)).view(3, 4, 32) for node in nodes]
    outputs = []
    for node, own, place in zip(nodes, projected, places, strict=True):
        heads = []
        for head in range(4):
            weights = [
                math.exp(
                    own[0, head] @ other[1, head] / 32**0.5
                    + layer.relation_bias.weight[relation(place, at), head]
                )
                for other, at in zip(projected, places, strict=True)
            ]
            heads.append(
                sum(w * other[2, head] for w, other in zip(weights, projected, strict=True))
                / sum(weights)
            )
        node = node + layer.attention_output(torch.cat(heads))
        outputs.append(normed(node + layer.feed_forward(normed(node))))
    expected = scores.clone()
    for span, output in zip(chosen, outputs[1:], strict=True):
        expected[span] += layer.role_change(output)
    assert_close(found[0, 0], expected, atol=1e-3, rtol=0)
    assert_close(query[0, 0], layer.sense_change(outputs[0]), atol=1e-3, rtol=0)
