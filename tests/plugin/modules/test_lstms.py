"""Both encoders against their equations, one sentence and one step at a time."""

import inspect

import pytest
import torch
from allennlp.modules import Seq2SeqEncoder
from torch import sigmoid, tanh

from lsgn_srl.plugin.modules import alternating_lstm, highway_bilstm
from lsgn_srl.plugin.modules.alternating_lstm import AlternatingHighwayLstm
from lsgn_srl.plugin.modules.highway_bilstm import HighwayBiLstm

SIZE = 3
LENGTHS = [2, 5, 1, 4]
RANKS = [2, 0, 3, 1]
MASK = torch.arange(6) < torch.tensor(LENGTHS)[:, None]


def plain_alternating(encoder, xs, masks):
    """He et al. 2017, equations 3 to 16."""
    for depth, (layer, [z]) in enumerate(zip(encoder.layers, masks, strict=True)):
        w, u, b = layer.inputs.weight.split(SIZE), layer.recurrent[0].T.split(SIZE), layer.bias
        b = [*b.split(SIZE), 0]
        h = c = xs[0].new_zeros(SIZE)
        outputs = {}
        for t in range(len(xs))[:: -1 if depth % 2 else 1]:
            g, i, f, o, *r = (w[k] @ xs[t] + u[k] @ h + b[k] for k in range(len(u)))
            c = sigmoid(i) * tanh(g) + sigmoid(f + 1) * c
            h = sigmoid(o) * tanh(c)
            if r:
                h = sigmoid(r[0]) * h + (1 - sigmoid(r[0])) * (w[5] @ xs[t] + b[5])
            outputs[t] = h = z * h
        xs = torch.stack([outputs[t] for t in range(len(xs))])
    return xs


def plain_bidirectional(encoder, xs, masks):
    for depth, (layer, mask) in enumerate(zip(encoder.layers, masks, strict=True)):
        halves = []
        for side, step in enumerate([1, -1]):
            h, c = layer.initial[:, side]
            outputs = {}
            for t in range(len(xs))[::step]:
                gates = layer.inputs[side](xs[t]) + (mask[side] * h) @ layer.recurrent[side]
                g, i, o = gates.split(SIZE)
                c = (1 - sigmoid(i)) * c + sigmoid(i) * tanh(g)
                outputs[t] = h = sigmoid(o) * tanh(c)
            halves.append(torch.stack([outputs[t] for t in range(len(xs))]))
        y = torch.cat(halves, dim=1)
        r = sigmoid(encoder.highways[depth - 1](y)) if depth else None
        xs = r * y + (1 - r) * xs if depth else y
    return xs


def compare(encoder, plain, module, monkeypatch):
    torch.manual_seed(0)
    encoder.double()
    for parameter in encoder.parameters():
        torch.nn.init.normal_(parameter, std=0.7)
    masks, draw = [], module.sequence_mask

    def recording(owner, rate, weight, batch):
        mask = draw(owner, rate, weight, batch)
        masks.append(torch.ones(len(weight), batch, SIZE) if mask is None else mask)
        return mask

    monkeypatch.setattr(module, "sequence_mask", recording)
    inputs = torch.randn(*MASK.shape, 5, dtype=torch.double, requires_grad=True)
    found = encoder(inputs, MASK)
    expected = torch.zeros_like(found)
    for row, (length, rank) in enumerate(zip(LENGTHS, RANKS, strict=True)):
        expected[row, :length] = plain(encoder, inputs[row, :length], [m[:, rank] for m in masks])
    torch.testing.assert_close(found, expected)
    direction, leaves = torch.randn_like(found), [inputs, *encoder.parameters()]
    torch.testing.assert_close(
        *(torch.autograd.grad(output, leaves, direction) for output in (found, expected))
    )
    return masks


@pytest.mark.parametrize("depth", [1, 2, 3, 4])
@pytest.mark.parametrize("dropout", [0, 0.3])
@pytest.mark.parametrize(("highway", "bias"), [(True, True), (True, False), (False, True)])
def test_alternating(depth, dropout, highway, bias, monkeypatch):
    encoder = AlternatingHighwayLstm(5, SIZE, depth, dropout, highway, bias)
    masks = compare(encoder, plain_alternating, alternating_lstm, monkeypatch)
    assert any((mask == 0).any() for mask in masks) == bool(dropout)


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize("dropout", [0, 0.3])
def test_bidirectional(depth, dropout, monkeypatch):
    encoder = HighwayBiLstm(5, SIZE, depth, recurrent_dropout=dropout, dropout=0)
    compare(encoder, plain_bidirectional, highway_bilstm, monkeypatch)


@pytest.mark.parametrize("orthonormal", [True, False])
def test_orthonormal_blocks(orthonormal):
    [layer] = AlternatingHighwayLstm(9, 4, 1, orthonormal_init=orthonormal).layers
    for block in (*layer.inputs.weight.split(4), *layer.recurrent[0].split(4, dim=1)):
        assert torch.allclose(block @ block.T, torch.eye(4), atol=1e-5) == orthonormal


def test_it_takes_the_arguments_of_alternating_lstm():
    theirs = inspect.signature(Seq2SeqEncoder.by_name("alternating_lstm")).parameters
    ours = inspect.signature(AlternatingHighwayLstm).parameters
    assert {name: ours[name].default for name in theirs} == {n: theirs[n].default for n in theirs}


@pytest.mark.parametrize("kind", [AlternatingHighwayLstm, HighwayBiLstm])
def test_no_value_is_read_inside_a_recurrence(kind):
    """Meta tensors hold no values, so any transfer to the host would raise."""
    encoder = kind(5, SIZE, 2, 0.1).to("meta")
    output = encoder(torch.empty(*MASK.shape, 5, device="meta"), MASK)
    output.sum().backward()
    assert all(parameter.grad.is_meta for parameter in encoder.parameters())
