import numpy
import pytest

from lsgn_srl import formats
from lsgn_srl.language.english.choosing import choose
from lsgn_srl.plugin.archives.loading import load_archive
from lsgn_srl.plugin.training.data_loader import EvenDataLoader
from lsgn_srl.structures import vectors
from lsgn_srl.structures.lesson import Lesson
from tests import tiny
from tests.support import EXPORT, EXPORT_3, GOLD, json_lines


def test_the_recipe_from_plain_text_to_an_export(cli, encoder, tmp_path):
    text, taught = tmp_path / "text", tmp_path / "taught"
    text.write_text("".join(f"Lena sold the boat{'s' * n}.\n" for n in range(6)))
    teach = ["teach", text, "-o", taught, "--model", EXPORT, "--lines", 4]
    cli(*teach)
    assert "1 of 1 parts were done already" in cli(*teach).err
    assert [[f.pos for f in s.frames][:1] for s in formats.read(taught)] == [["verb"]] * 4

    config = tiny.shrink(tiny.read_config("span_graph/english_fast", SRL_TAUGHT=taught), encoder)
    archive = tiny.train(config, tmp_path / "run")
    # The vocabulary is ordered by frequency, and only the taught text puts this entry first.
    assert (
        "sold sell.01" in (tmp_path / "run/vocabulary/sense_labels.txt").read_text().splitlines()[0]
    )
    cli("export", archive, "-o", tmp_path / "student", "--precision", "int8")
    assert (
        len(
            json_lines(cli("label", GOLD, "--model", tmp_path / "student", "--backend", "onnx").out)
        )
        == 8
    )


def test_both_backends_teach_the_same_vectors(cli, tmp_path):
    (tmp_path / "text").write_text("Omar sold a goat to her. Rain fell.\n" + "go " * 201)
    found = []
    for backend in "onnx", "torch":
        options = "--model", EXPORT, "--backend", backend, "--precision", "float32"
        cli("teach", tmp_path / "text", "-o", tmp_path / backend, *options)
        short, longer, too_long = sorted(formats.read(tmp_path / backend), key=len)
        assert vectors.LAYER not in too_long.layers
        found.append(vectors.bytes_of(short.layers[vectors.LAYER] + longer.layers[vectors.LAYER]))
    assert (
        found[0].shape == (3 + 7, tiny.ENCODER_SIZE) and len(numpy.unique(found[0], axis=0)) == 10
    )
    numpy.testing.assert_allclose(*found, atol=1)


def test_a_loaders_workers_make_the_targets(cli, tmp_path, monkeypatch):
    (tmp_path / "text").write_text("Omar sold a goat to her.\nRain fell.")
    cli("teach", tmp_path / "text", "-o", tmp_path / "taught", "--model", EXPORT_3)
    model, reader, _ = load_archive(EXPORT_3)
    reader.trees = None

    def loss(**settings):
        loader = EvenDataLoader(reader, str(tmp_path / "taught"), batch_size=9, **settings)
        loader.index_with(model.vocab)
        [batch] = loader
        if settings:
            monkeypatch.setattr(Lesson, "of", lambda _: pytest.fail("it was made here"))
        return model(**batch)["loss"].item()

    assert loss() == loss(num_workers=1, max_instances_in_memory=99) > 0


def test_long_sentences_and_rare_verbs_are_favoured():
    verbs = "whittle glisten squander meander ferment dwindle scold tether quench thaw".split()
    kinds = {
        "short": ["they go"] * 1000,
        "long": ["they go" + " there" * 28] * 1000,
        "rare": [f"they {verb}" for verb in verbs],
    }
    every = [text for texts in kinds.values() for text in texts]
    chosen = [text for seed in range(10) for text in choose(lambda: every, 300, seed)]
    share = {
        kind: sum(text in set(texts) for text in chosen) / len(texts)
        for kind, texts in kinds.items()
    }
    assert min(share["long"], share["rare"]) > 1.5 * share["short"] > 0
