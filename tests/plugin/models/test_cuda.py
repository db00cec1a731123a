import json

import pytest
import torch
from huggingface_hub import try_to_load_from_cache
from safetensors.torch import load_file

import lsgn_srl
from lsgn_srl import bundled, formats
from lsgn_srl.plugin.archives.loading import load_archive, transformer_settings
from lsgn_srl.plugin.modules.alternating_lstm import AlternatingHighwayLstm
from lsgn_srl.plugin.modules.highway_bilstm import HighwayBiLstm
from lsgn_srl.structures.example import Example
from tests import tiny
from tests.support import EXPORT, EXPORT_2, EXPORT_3, GOLD, json_lines, without_scores

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


def is_encoder_cached(model):
    config = json.loads((bundled.NAMED[model] / "config.json").read_text())
    settings = next(transformer_settings(config))
    name, revision = settings["model_name"], settings["revision"]
    return isinstance(try_to_load_from_cache(name, "config.json", revision=revision), str)


@pytest.mark.parametrize("precision", ["float32", "half"])
def test_a_gpu_gives_the_same_frames(cli, archive, precision):
    on_cpu, on_gpu = (
        without_scores(json_lines(cli("label", GOLD, "--model", archive, *options).out))
        for options in ([], ["--device", "cuda", "--precision", precision])
    )
    assert on_gpu == on_cpu


@pytest.mark.parametrize("precision", ["float32", "half"])
def test_an_export_runs_on_a_gpu(cli, precision):
    test_a_gpu_gives_the_same_frames(cli, EXPORT, precision)


@pytest.mark.parametrize("model", ["fast", "accurate", "multilingual", EXPORT_2, EXPORT_3])
def test_the_shipped_kinds_of_answers_are_the_same_on_a_gpu(model):
    """With unlikely predicates trimmed, and with heads, names and `happened`."""
    if model in ("accurate", "multilingual") and not is_encoder_cached(model):
        pytest.skip("its encoder is not in the cache")
    examples = [Example(sentence) for sentence in formats.read(GOLD)]
    on_cpu, on_gpu = (
        lsgn_srl.load(model, backend="torch", precision="float32", device=d).engine.read(examples)
        for d in ("cpu", "cuda")
    )
    for one, two in zip(on_cpu, on_gpu, strict=True):
        assert (one.frames, one.tree, one.names) == (two.frames, two.tree, two.names)
        chances = [frame.happened for frame in one.frames]
        assert [frame.happened for frame in two.frames] == pytest.approx(chances, abs=1e-3)


@pytest.mark.parametrize("amp", [False, True])
@pytest.mark.parametrize("model", ["span_graph", "tagger", "detector"])
def test_training(model, amp, tmp_path):
    config = tiny.read_config(f"{model}/tiny")
    config["trainer"].update(cuda_device=0, use_amp=amp)
    tiny.train(config, tmp_path)
    metric = "best_validation_" + config["trainer"]["validation_metric"][1:]
    assert json.loads((tmp_path / "metrics.json").read_text())[metric] > 0.8


@pytest.mark.parametrize(
    "name",
    [
        "span_graph/ewt_roberta",
        "span_graph/english_fast",
        "tagger/ewt_roberta",
        "detector/ewt_roberta",
    ],
)
def test_a_transformer_in_mixed_precision(cli, name, encoder, tmp_path):
    config = tiny.shrink(tiny.read_config(name), encoder)
    # The scaler skips its first steps, until it has found a scale that does not overflow.
    config["data_loader"]["batches_per_epoch"] = 40
    config["trainer"].update(cuda_device=0, use_amp=True)
    config["trainer"]["learning_rate_scheduler"]["warmup_steps"] = 1
    archive = tiny.train(config, tmp_path)
    name = "encoder.layer.1.output.dense.weight"
    [trained] = (v for k, v in load_archive(archive).model.state_dict().items() if k.endswith(name))
    assert not torch.equal(trained, load_file(encoder / "model.safetensors")[name])
    options = ["--model", archive, "--device", "cuda", "--precision", "half"]
    assert len(json_lines(cli("label", GOLD, *options).out)) == 8


@pytest.mark.parametrize("kind", [AlternatingHighwayLstm, HighwayBiLstm])
def test_gradients_equal_the_cpus(kind):
    encoder, inputs = kind(5, 4, 3).double().eval(), torch.randn(2, 6, 5).double()
    mask = torch.arange(6) < torch.tensor([[3], [6]])
    gradients = []
    for device in ("cpu", "cuda"):
        total = encoder.to(device)(inputs.to(device), mask.to(device)).sum()
        gradients.append([g.cpu() for g in torch.autograd.grad(total, list(encoder.parameters()))])
    torch.testing.assert_close(*gradients)
