"""Make a trained BERT's feed-forward layers narrower, as the start of further training.

Layer by layer, the units are dropped whose loss the others can best make up for (Hassibi and Stork
1993), and the output matrix is fitted to the old outputs by least squares.
"""

import argparse
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers.activations import ACT2FN

from lsgn_srl import formats
from lsgn_srl.labelling.word_pieces import padded
from lsgn_srl.language.spelling import normalize
from lsgn_srl.plugin.archives.loading import load_archive
from lsgn_srl.plugin.modules.bert_layers import Layout, run_layers

_SENTENCES, _BATCH = 1_200, 40
_DROPPED_A_STEP = 64
_RIDGE = 1e-4


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    layer = nn.Linear(weight.size(1), weight.size(0))
    layer.load_state_dict({"weight": weight, "bias": bias})
    return layer


def _fit(units: Tensor, outputs: Tensor, width: int) -> tuple[Tensor, Tensor]:
    """From centred (rows, units) and (rows, dim): the units to keep, and their (width, dim)."""
    gram, cross = (units.T @ units).double(), (units.T @ outputs).double()
    gram += _RIDGE * gram.diagonal().mean() * torch.eye(len(gram))
    kept = torch.arange(len(gram))
    while True:
        inverse = gram[kept][:, kept].inverse()
        weights = inverse @ cross[kept]
        if len(kept) == width:
            return kept, weights.float()
        error_without = weights.square().sum(1) / inverse.diagonal()
        kept = kept[error_without.topk(max(width, len(kept) - _DROPPED_A_STEP)).indices]


def narrow(layer: Any, batches: list[tuple[Tensor, Layout]], width: int, activation: str) -> None:
    seen: list[Tensor] = []
    widening = layer.intermediate.dense
    with widening.register_forward_hook(lambda _, __, output: seen.append(output)):
        for states, layout in batches:
            run_layers([layer], states, layout)
    wide = torch.cat(seen)  # (rows, units)
    outputs = layer.output.dense(layer.intermediate.intermediate_act_fn(wide))
    units = ACT2FN[activation](wide)
    kept, weights = _fit(units - units.mean(0), outputs - outputs.mean(0), width)
    layer.intermediate.dense = _linear(widening.weight[kept], widening.bias[kept])
    layer.intermediate.intermediate_act_fn = ACT2FN[activation]
    layer.output.dense = _linear(weights.T, outputs.mean(0) - units.mean(0)[kept] @ weights)


@torch.no_grad()
def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.narrow", description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("corpus")
    parser.add_argument("output", type=Path, help="a folder, for SRL_START")
    parser.add_argument("--width", type=int, default=896)
    parser.add_argument("--activation", default="relu")
    options = parser.parse_args()

    model, reader, _ = load_archive(options.archive)
    [embedder], [indexer] = model.text_field_embedder.children(), reader.token_indexers.values()
    corpus = list(formats.read(options.corpus))
    sample = sorted(corpus[:: max(1, len(corpus) // _SENTENCES)], key=len)
    rows = [indexer.word_pieces.windows([*map(normalize, s.words)]).pieces[0] for s in sample]
    batches = []
    for first in range(0, len(rows), _BATCH):
        group = rows[first : first + _BATCH]
        pieces = torch.from_numpy(padded([group], len(group), max(map(len, group)))[0])
        layout = Layout.of(pieces >= 0)
        batches.append((layout.pack(embedder.transformer.embeddings(pieces.clamp(min=0))), layout))
    for layer in embedder.transformer.encoder.layer:
        narrow(layer, batches, options.width, options.activation)
        batches = [(run_layers([layer], states, layout), layout) for states, layout in batches]
    model.vocab.save_to_files(options.output / "vocabulary")
    torch.save(model.state_dict(), options.output / "weights.th")


if __name__ == "__main__":
    main()
