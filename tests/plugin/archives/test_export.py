"""Exports, and that both backends answer alike."""

import json
import random
import shutil
import sys

import numpy
import pytest

import lsgn_srl
from lsgn_srl import formats
from lsgn_srl.labelling import export_format, onnx
from lsgn_srl.structures.example import Example
from tests import tiny
from tests.support import (
    EXPORT,
    GOLD,
    REQUESTS,
    SPAN_GRAPH,
    TAGGER,
    json_lines,
    run,
    sentence,
    without_scores,
)

WORDS = [word for item in formats.read(GOLD) for word in item.words] + ["[SEP]", "zorbed"]
CHANCE = random.Random(0)
EXAMPLES = [
    *(Example(item) for item in formats.read(GOLD)),
    *(Example(sentence(" ".join(CHANCE.choices(WORDS, k=n)))) for n in [*range(1, 30), 90]),
    Example(sentence("Ships dock here"), predicates=(0, 2)),
    Example(sentence("Ships dock here"), predicates=()),
]


def answers(model, examples=EXAMPLES, **settings):
    return lsgn_srl.load(model, **settings).engine.label(examples)


def scores(sentences):
    return [item.score for s in sentences for f in s.frames for item in (f, *f.arguments)]


def assert_alike(one, two):
    assert one == two and sum(len(f.arguments) for s in one for f in s.frames) > 10
    assert scores(one) == pytest.approx(scores(two), abs=1e-3)


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_export_format_1_still_opens_and_answers_alike(cli, backend):
    expected = json_lines(EXPORT.with_name("span_graph.jsonl").read_text("utf-8"))
    found = json_lines(cli("label", REQUESTS, "--model", EXPORT, "--backend", backend).out)
    assert without_scores(found) == without_scores(expected)


def test_the_backends_agree_and_int8_does_not_depend_on_the_batch(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("lsgn_srl.plugin.modules.int8._SMALLEST", 256)
    out = tmp_path / "export"
    cli("export", EXPORT, "-o", out, "--precision", "int8")
    exact = answers(out, precision="float32")
    assert_alike(exact, answers(out, backend="torch"))
    rounded = answers(out)
    assert rounded[:8] == exact[:8] and scores(rounded) != scores(exact)
    assert_alike(rounded, answers(out, batch_tokens=1))


def test_the_probe_tells_a_short_sum_from_the_exact_one(tmp_path):
    shutil.unpack_archive(EXPORT, tmp_path)
    probe = onnx.open_session(tmp_path / export_format.PROBE_NAME, 1, unsigned_weights=True)
    found = [bool(probe.run(None, {"byte": numpy.array(n, "uint8")})[0]) for n in (254, 255)]
    assert found == [True, False]


@pytest.mark.parametrize("overflows", [False, True])
def test_weights_are_unsigned_only_where_signed_ones_overflow(overflows, monkeypatch):
    monkeypatch.setattr(onnx, "_overflows", lambda _: overflows)
    options = lsgn_srl.load(EXPORT).engine.backend._sessions[1].get_session_options()
    assert options.get_session_config_entry("session.x64quantprecision") == "01"[overflows]


@pytest.mark.parametrize("name", ["ewt_bundled", "english_accurate"])
def test_an_export_needs_no_encoder_and_can_be_fine_tuned_and_exported_again(
    cli, name, encoder, tmp_path
):
    own = shutil.copytree(encoder, tmp_path / "encoder")
    config = tiny.shrink(tiny.read_config(f"span_graph/{name}"), own)
    # An untrained model then finds arguments. With few hidden units, its scores would tie.
    config["model"].update(null_score=-6, hidden_dim=64, unique_core_roles=False)
    archive, out = tiny.train(config, tmp_path / "run"), tmp_path / "export"
    expected = answers(archive)
    cli("export", archive, "-o", out)
    shutil.rmtree(own)
    assert_alike(answers(out, backend="onnx", encoder=encoder), expected)
    [tuned] = cli(
        "finetune", GOLD, tmp_path / "tuned", "--model", out, "--epochs", 1
    ).out.splitlines()
    cli("export", tuned, "-o", tmp_path / "again")
    assert_alike(answers(tmp_path / "again", backend="onnx"), answers(tuned))


@pytest.mark.parametrize("model", [SPAN_GRAPH, TAGGER])
def test_other_models_are_refused(refusal, model, tmp_path):
    assert "only a span graph" in refusal("export", model, "-o", tmp_path / "out")
    assert "no export" in refusal("label", REQUESTS, "--model", model, "--backend", "onnx")
    assert not list(tmp_path.iterdir())


def test_damaged_and_newer_exports(refusal, tmp_path):
    shutil.unpack_archive(EXPORT, tmp_path)
    (tmp_path / "weights.safetensors").write_bytes(b"cut")
    assert "cannot load this export" in refusal("label", REQUESTS, "--model", tmp_path)
    (tmp_path / "export.json").write_text(json.dumps({"format": 99}))
    assert "has format 99" in refusal("label", REQUESTS, "--model", tmp_path)


def test_our_code_imports_neither_torch_nor_allennlp_and_says_what_is_missing():
    """spaCy takes torch if it is there, so the whole plugin is hidden, as in a light install."""
    program = (
        "import sys\n"
        "heavy = 'torch allennlp transformers onnx scipy pyarrow matplotlib safetensors nltk'\n"
        "sys.modules.update(dict.fromkeys(heavy.split()))\n"
        "from lsgn_srl.commands.main import main\n"
        "for command in 'label', 'extract':\n"
        "    assert main([command, sys.argv[1], '--model', sys.argv[2]]) == 0\n"
        "assert main(['label', sys.argv[1], '--model', sys.argv[3]]) == 1\n"
        "assert main(['train', 'x', '-s', 'y']) == 1\n"
    )
    done = run([sys.executable, "-c", program, REQUESTS.with_name("demo.txt"), EXPORT, TAGGER])
    assert '"sense": "sell.01"' in done.stdout
    assert [line.count("allennlp==") for line in done.stderr.splitlines()] == [0, 0, 1, 1]


def test_torch_without_int8_and_out_of_memory_are_one_line(refusal, monkeypatch):
    def fail(*_):
        raise RuntimeError("CUDA out of memory. Tried to allocate")

    monkeypatch.setattr("lsgn_srl.plugin.modules.int8._SMALLEST", 1)
    monkeypatch.delattr("torch.ao.quantization.quantize_dynamic")
    assert "no int8" in refusal("label", REQUESTS, "--model", SPAN_GRAPH, "--precision", "int8")
    monkeypatch.setattr("lsgn_srl.plugin.models.span_graph.SpanGraph.score", fail)
    assert "--batch-tokens" in refusal("label", REQUESTS, "--model", SPAN_GRAPH)


def test_out_of_memory_on_onnx_is_one_line(refusal, monkeypatch):
    def fail(*_):
        raise Exception("[ONNXRuntimeError] : 6 : Failed to allocate memory for requested buffer")

    monkeypatch.setattr("onnxruntime.InferenceSession.run", fail)
    assert "out of memory" in refusal(
        "label", REQUESTS, "--model", EXPORT, "--precision", "float32"
    )


@pytest.mark.parametrize("device", ["mps", "cuda"])
def test_a_device_that_cannot_be_used(refusal, device, monkeypatch):
    import torch

    if torch.cuda.is_available() or torch.backends.mps.is_available():
        pytest.skip("needs a machine without a GPU")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    assert "cannot use the device" in refusal(
        "label", REQUESTS, "--model", SPAN_GRAPH, "--device", device
    )


def test_long_sentences_are_batched_by_their_square():
    engine = lsgn_srl.load(EXPORT, batch_tokens=16_000).engine
    examples = [Example(sentence("a " * length)) for length in [2000] * 8 + [10] * 1000]
    assert sorted(map(len, engine.batches(examples))) == [1] * 8 + [1000]
