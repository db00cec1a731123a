"""Each way to make training cheaper gives what the plain way gives."""

import pytest
import torch

from lsgn_srl import Sentence, formats
from lsgn_srl.plugin.dataset_readers.casual import casual
from lsgn_srl.plugin.modules.adapters import merge_adapters
from lsgn_srl.plugin.modules.cheap_dropout import CheapDropout
from lsgn_srl.plugin.modules.transformer import TransformerEmbedder
from lsgn_srl.structures.syntax import constituents
from tests.support import GOLD, frame

PIECES = torch.tensor([[2, 9, 3, -1, -1], [-1] * 5, [2, 7, 8, 9, 3]])
NO_DROPOUT = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}


def test_skipping_padding_and_caching_equal_hugging_faces_layers(encoder):
    settings = {"frozen": ["^embeddings", r"layer\.0\."], "transformer_kwargs": NO_DROPOUT}
    plain = TransformerEmbedder(str(encoder), **settings).train()
    cheap = TransformerEmbedder(
        str(encoder), **settings, skip_padding=True, cache_frozen_layers=True
    )
    expected = plain.encode(PIECES)[PIECES >= 0]
    torch.testing.assert_close(cheap.eval().encode(PIECES)[PIECES >= 0], expected)
    cheap.train().encode(PIECES[2:])
    cheap.encode(PIECES[1:])  # Its only new window is empty.
    found = cheap.encode(PIECES)[PIECES >= 0]  # The cache holds bfloat16.
    torch.testing.assert_close(found, expected, atol=0.02, rtol=0.01)


def test_adapters_start_as_nothing_and_merge(encoder):
    embedder = TransformerEmbedder(str(encoder), adapter_rank=2).eval()
    pretrained = TransformerEmbedder(str(encoder)).eval().encode(PIECES)
    torch.testing.assert_close(embedder.encode(PIECES), pretrained)
    for name, parameter in embedder.named_parameters():
        assert not (parameter.requires_grad and name.endswith(("dense.weight", "query.weight")))
        if name.endswith("adapter_up"):
            torch.nn.init.normal_(parameter)
    adapted = embedder.encode(PIECES)
    assert not torch.allclose(adapted, pretrained, atol=0.1)
    merge_adapters(embedder)
    torch.testing.assert_close(embedder.encode(PIECES), adapted, atol=1e-4, rtol=1e-4)


def test_cheap_dropout_keeps_the_rate_and_the_mean():
    torch.manual_seed(0)
    dropped = CheapDropout(0.25)(torch.ones(999, 101))
    assert float((dropped == 0).float().mean()) == pytest.approx(0.25, abs=0.01)
    assert float(dropped.mean()) == pytest.approx(1, abs=0.01)


def test_a_casual_copy_keeps_its_frames_and_its_tree():
    first = next(formats.read(GOLD))
    copy = casual(first)
    assert (copy.words, copy.frames) == (("lena", "sold", "the", "boat"), first.frames)
    assert constituents(copy)[0, 4] == constituents(first)[0, 5]
    assert len(casual(Sentence(("Say", "!"), (frame(0, "ARG1:1-2"),)))) == 2
