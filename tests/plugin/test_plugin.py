"""The library inside other people's AllenNLP projects, and AllenNLP on current libraries."""

import inspect
import json
import subprocess
import sys
import time
import types

import numpy
import pytest
import torch
from allennlp.common import Params, Registrable, cached_transformers
from allennlp.data import DataLoader
from allennlp.predictors import Predictor
from allennlp.training.learning_rate_schedulers import ReduceOnPlateauLearningRateScheduler
from allennlp.training.optimizers import SgdOptimizer

import lsgn_srl
from lsgn_srl.plugin.dataset_readers.readers import CorpusReader
from tests import tiny
from tests.support import CORPORA, GOLD, LSGN_SRL, REQUESTS, SPAN_GRAPH, json_lines, run

ALLENNLP = [sys.executable, "-m", "allennlp"]


@pytest.mark.parametrize(
    "imports", ["lsgn_srl, allennlp", "allennlp, lsgn_srl", "lsgn_srl.plugin.models.span_graph"]
)
def test_any_import_order_registers_without_allennlp_models(imports):
    program = (
        f"import sys; sys.modules['allennlp_models'] = None; import {imports}\n"
        "from allennlp.models import Model; print(Model.list_available())"
    )
    assert "lsgn_pipeline" in run([sys.executable, "-c", program]).stdout


def test_including_the_package_needs_no_extra():
    program = (
        "import sys; sys.modules.update(fastapi=None, uvicorn=None, starlette=None, ray=None)\n"
        "import lsgn_srl.plugin.backend\n"
        "from allennlp.common.util import import_module_and_submodules as include\n"
        "include('lsgn_srl'); print('lsgn_srl.integrations.ray' in sys.modules)"
    )
    assert run([sys.executable, "-c", program]).stdout == "True\n"


def test_predict_with_a_plugins_file_in_another_folder(tmp_path):
    (tmp_path / ".allennlp_plugins").write_text("lsgn_srl\n")
    run([*ALLENNLP, "predict", SPAN_GRAPH, REQUESTS, "--output-file", "out"], cwd=tmp_path)
    first = json_lines((tmp_path / "out").read_text())[0]
    assert first["verbs"][0]["description"] == "[ARG0: Lena] [V: sold] [ARG1: the boat] ."


@pytest.mark.parametrize(
    ("model", "encoder"),
    [("srl", "lsgn_alternating_highway_lstm"), ("simple_tagger", "lsgn_highway_bilstm")],
)
def test_other_models_train_with_our_encoders(model, encoder, tmp_path):
    import allennlp_models.structured_prediction  # noqa: F401

    tagged = tmp_path / "tagged"
    tagged.write_text("Rain###N fell###V\nOwls###N hunt###V mice###N\n")
    is_srl = model == "srl"
    config = {
        "dataset_reader": {"type": "srl" if is_srl else "sequence_tagging"},
        "train_data_path": str(CORPORA / "conll2012_v12" / "nw" if is_srl else tagged),
        "model": {
            "type": model,
            "text_field_embedder": {"token_embedders": {"tokens": {"embedding_dim": 6}}},
            "encoder": {
                "type": encoder,
                "input_size": 6 + is_srl,
                "hidden_size": 8,
                "num_layers": 2,
            },
            **({"binary_feature_dim": 1} if is_srl else {}),
        },
        "data_loader": {"batch_size": 2},
        "trainer": {"num_epochs": 10, "cuda_device": -1, "optimizer": {"type": "adam", "lr": 0.05}},
    }
    tiny.train(config, tmp_path / "run")
    first, last = (
        json.loads((tmp_path / f"run/metrics_epoch_{n}.json").read_text()) for n in (0, 9)
    )
    assert last["training_loss"] < 0.7 * first["training_loss"]


def test_registered_constructors_avoid_the_unions_that_allennlp_cannot_read():
    entries = [entry for group in Registrable._registry.values() for entry in group.items()]
    ours = [kind for name, (kind, _) in entries if name.startswith("lsgn_")]
    assert len(ours) > 20
    for kind in ours:
        for parameter in inspect.signature(kind.__init__).parameters.values():
            assert not isinstance(parameter.annotation, types.UnionType), (kind, parameter)


def test_allennlps_tokenizers_load(encoder):
    tokenizer = cached_transformers.get_tokenizer(str(encoder), add_special_tokens=False)
    assert tokenizer.tokenize("ab") == ["a", "##b"]


def test_reduce_on_plateau_works():
    optimizer = SgdOptimizer([("x", torch.zeros(1, requires_grad=True))], lr=1)
    scheduler = ReduceOnPlateauLearningRateScheduler(optimizer, patience=0)
    for loss in (1, 2):
        scheduler.step(loss)
    assert optimizer.param_groups[0]["lr"] == pytest.approx(0.1)


def test_checkpoints_may_hold_numpy_floats(tmp_path):
    torch.save({"lr": numpy.float64(0.5)}, tmp_path / "state")
    assert torch.load(tmp_path / "state") == {"lr": 0.5}


@pytest.mark.parametrize("model", ["srl", "simple_tagger"])
def test_our_readers_feed_other_models(model, tmp_path):
    import allennlp_models.structured_prediction  # noqa: F401

    is_srl = model == "srl"
    fields = ["tokens", "tags", "metadata"] + ["verb_indicator"] * is_srl
    config = {
        "dataset_reader": {"type": "lsgn_corpus", "tagger_fields": fields},
        "train_data_path": str(GOLD),
        "validation_data_path": str(GOLD),
        "model": {
            "type": model,
            "text_field_embedder": {"token_embedders": {"tokens": {"embedding_dim": 16}}},
            "encoder": {
                "type": "lstm",
                "input_size": 16 + 4 * is_srl,
                "hidden_size": 16,
                "bidirectional": True,
            },
            **({"binary_feature_dim": 4} if is_srl else {}),
        },
        "data_loader": {"batch_size": 11, "batches_per_epoch": 40},
        "validation_data_loader": {"batch_size": 11},
        "trainer": {"num_epochs": 1, "cuda_device": -1, "optimizer": {"type": "adam", "lr": 0.05}},
    }
    tiny.train(config, tmp_path)
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert metrics["validation_" + ("f1-measure-overall" if is_srl else "accuracy")] > 0.6


def test_evaluate_takes_a_batch_size_and_prints_its_result(cli):
    plain, small = (
        json.loads(cli("evaluate", SPAN_GRAPH, GOLD, *more).out)
        for more in ([], ["--batch-size", 2])
    )
    assert plain["f1-measure-overall"] == small["f1-measure-overall"] > 0.9
    assert small["loss"] == pytest.approx(plain["loss"], rel=0.5)  # It is that of one word.


def test_sigterm_leaves_an_archive(tmp_path):
    config = tiny.read_config("span_graph/tiny")
    config["trainer"]["num_epochs"] = 100_000
    (tmp_path / "c.json").write_text(json.dumps(config))
    command = [*LSGN_SRL, "train", "c.json", "-s", "run"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while not (tmp_path / "run" / "metrics_epoch_2.json").exists():
            assert process.poll() is None
            time.sleep(0.1)
        process.terminate()
    assert process.returncode == 143 and lsgn_srl.load(tmp_path / "run" / "model.tar.gz")


def test_lazy_workers_queue_few_batches():
    settings = {"type": "lsgn_loader", "batch_sampler": {"type": "lsgn_batches"}}
    settings |= {"num_workers": 2, "max_instances_in_memory": 5000}
    loader = DataLoader.from_params(Params(settings), reader=CorpusReader(), data_path=str(GOLD))
    assert loader._max_batch_queue_size == 64


def test_allennlps_own_transformer_parts_work(encoder):
    from allennlp.data.tokenizers import PretrainedTransformerTokenizer
    from allennlp.training.optimizers import HuggingfaceAdamWOptimizer

    tokens = PretrainedTransformerTokenizer(str(encoder)).tokenize("ab")
    assert [token.text for token in tokens] == ["[CLS]", "a", "##b", "[SEP]"]
    weight = torch.ones(1, requires_grad=True)
    weight.sum().backward()
    HuggingfaceAdamWOptimizer([("x", weight)], lr=0.1).step()
    assert weight.item() == pytest.approx(0.9, abs=1e-3)


def test_mixed_precision_averages_accumulated_batches():
    from allennlp.training.callbacks.backward import MixedPrecisionBackwardCallback

    scaler, weight = (
        types.SimpleNamespace(scale=lambda loss: loss),
        torch.ones(1, requires_grad=True),
    )
    trainer = types.SimpleNamespace(_scaler=scaler, _batches_in_group=4)
    for _ in range(4):
        MixedPrecisionBackwardCallback("").on_backward(trainer, {"loss": 3 * weight.sum()}, False)
    assert weight.grad.item() == 3


def test_the_last_group_of_an_epoch_is_averaged_over_its_own_batches(tmp_path, monkeypatch):
    from allennlp.training import GradientDescentTrainer

    sizes, step = [], GradientDescentTrainer.batch_outputs

    def batch_outputs(trainer, batch, for_training):
        sizes.extend([trainer._batches_in_group] * for_training)
        return step(trainer, batch, for_training)

    monkeypatch.setattr(GradientDescentTrainer, "batch_outputs", batch_outputs)
    config = tiny.read_config("span_graph/tiny")
    config["data_loader"] = {"batch_size": 1}
    config["trainer"].update(num_epochs=1, num_gradient_accumulation_steps=3)
    tiny.train(config, tmp_path)
    assert sizes == [3] * 6 + [2] * 2


def test_a_training_runs_archive_is_stored_and_not_compressed(tmp_path):
    config = tiny.read_config("span_graph/tiny")
    config["trainer"]["num_epochs"] = 1
    archive = tiny.train(config, tmp_path)
    assert archive.stat().st_size > (tmp_path / "best.th").stat().st_size
    assert Predictor.from_path(archive, import_plugins=False).predict("Lena left.")["words"]
