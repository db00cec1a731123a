import json
import logging
import shutil

import pytest
import torch
import transformers
from allennlp.data import Vocabulary

from lsgn_srl import Sentence, SrlError
from lsgn_srl.plugin.dataset_readers.character_indexer import CharacterIndexer
from lsgn_srl.plugin.dataset_readers.readers import CorpusReader
from lsgn_srl.plugin.dataset_readers.transformer_indexer import TransformerIndexer
from lsgn_srl.plugin.modules.characters import CharacterCnn
from lsgn_srl.plugin.modules.hub import from_pretrained
from lsgn_srl.plugin.modules.transformer import TransformerEmbedder
from lsgn_srl.plugin.modules.word_vectors import WordVectors
from lsgn_srl.structures.example import Example


def indexed(indexer, *sentences):
    examples = [Example(Sentence(tuple(words))) for words in sentences]
    return CorpusReader({"only": indexer}).batch(examples, Vocabulary())["tokens"]["only"]


def test_characters_against_a_convolution():
    cnn, words = CharacterCnn(), ["a", "café", "unbelievable"]
    found = cnn(**indexed(CharacterIndexer(), words))[0]
    for word, vector in zip(words, found, strict=True):
        pooled = []
        for width, linear in zip([3, 4, 5], cnn.filters, strict=True):
            letters = cnn.embedding(torch.tensor(list(word.encode().ljust(width, b"\0"))))
            kernel = linear.weight.view(50, width, 8).transpose(1, 2)
            pooled.append(torch.conv1d(letters.T[None], kernel, linear.bias)[0].relu().amax(1))
        torch.testing.assert_close(vector, torch.cat(pooled))


def test_word_vectors(tmp_path):
    vocab, path = Vocabulary(tokens_to_add={"tokens": ["cat", "dog", "."]}), tmp_path / "vectors"
    path.write_text("\ufeffcat 3 4\r\n. . . 1 1\r\nowl 1 0\r\n", encoding="utf-8")
    vectors = WordVectors(vocab, 2, str(path))(torch.tensor([2, 3, 4]))
    torch.testing.assert_close(vectors, torch.tensor([[0.6, 0.8], [0, 0], [0, 0]]))
    with pytest.raises(SrlError, match="vectors:1: 2 numbers, but embedding_dim is 3"):
        WordVectors(vocab, 3, str(path))


def test_a_word_is_the_mean_of_its_pieces(encoder):
    embedder = TransformerEmbedder(str(encoder)).eval()
    batch = indexed(TransformerIndexer(str(encoder)), ["ab", "\u200b", "z" * 90, "c"])
    states = embedder.transformer(batch["pieces"][0])[0][0]
    assert len(states) == 1 + 2 + 1 + 8 + 1 + 1
    expected = torch.stack([part.mean(0) for part in states[1:-1].split([2, 1, 8, 1])])
    torch.testing.assert_close(embedder(**batch)[0], expected)


@pytest.mark.parametrize("length", [30, 31, 47, 200])
def test_windows_keep_each_word_in_its_place(encoder, length):
    """Without layers or positions, a word's vector does not depend on its window."""
    embedder = TransformerEmbedder(str(encoder), transformer_kwargs={"num_hidden_layers": 0}).eval()
    torch.nn.init.zeros_(embedder.transformer.embeddings.position_embeddings.weight)
    indexer, words = TransformerIndexer(str(encoder)), [str(n**2 % 10) for n in range(length)]
    alone = embedder(**indexed(indexer, *([word] for word in words)))[:, 0]
    torch.testing.assert_close(embedder(**indexed(indexer, ["a"], words))[1], alone)


def test_freezing(encoder):
    def trained(**settings):
        parameters = TransformerEmbedder(str(encoder), **settings).transformer.named_parameters()
        return {name[:15] for name, parameter in parameters if parameter.requires_grad}

    assert trained(frozen=["^embeddings", r"layer\.0"]) == {"encoder.layer.1"}
    assert trained(train_parameters=False) == set()


def test_frozen_parts_have_no_dropout(encoder):
    embedder = TransformerEmbedder(str(encoder), frozen=["^embeddings", r"layer\.0"]).train()
    dropping = {
        name[:15]
        for name, module in embedder.transformer.named_modules()
        if isinstance(module, torch.nn.Dropout) and module.training
    }
    assert dropping == {"encoder.layer.1"}


def test_bfloat16_is_for_training_only(encoder):
    embedder, seen = TransformerEmbedder(str(encoder), train_in_bfloat16=True), []
    layer = embedder.transformer.encoder.layer[0].intermediate
    layer.register_forward_hook(lambda _, inputs, output: seen.append(output.dtype))
    batch = indexed(TransformerIndexer(str(encoder)), ["ab", "c"])
    assert embedder.train()(**batch).dtype == embedder.eval()(**batch).dtype == torch.float32
    assert seen == [torch.bfloat16, torch.float32]


def test_a_word_spelled_like_a_control_piece_is_text(encoder):
    pieces = TransformerIndexer(str(encoder)).word_pieces
    [[_, *inside, _]] = pieces.windows(["[SEP]", "a[PAD]"]).pieces
    assert min(inside) > 4  # The first five pieces are the controls.


def test_the_window_fits_the_encoders_positions(encoder, tmp_path):
    shutil.copytree(encoder, tmp_path, dirs_exist_ok=True)
    settings = tmp_path / "tokenizer_config.json"
    settings.write_text(json.dumps(json.loads(settings.read_text()) | {"model_max_length": 512}))
    windows = TransformerIndexer(str(tmp_path)).word_pieces.windows(["word"] * 50).pieces
    assert max(map(len, windows)) == 32


def test_a_full_cache_is_used_without_asking_the_hub():
    class Cached:
        @staticmethod
        def from_pretrained(name, local_files_only):
            return "cache" if local_files_only else "network"

    assert from_pretrained(Cached, "some/model") == "cache"


def test_only_weights_that_are_missing_get_a_warning(encoder, caplog, capfd, monkeypatch):
    monkeypatch.setattr(logging.getLogger("transformers"), "propagate", True)
    from_pretrained(transformers.AutoModel, str(encoder), num_hidden_layers=1)
    assert "LOAD REPORT" not in caplog.text and "Loading" not in capfd.readouterr().err
    from_pretrained(transformers.AutoModel, str(encoder), num_hidden_layers=3)
    assert "encoder.layer.2" in caplog.text
