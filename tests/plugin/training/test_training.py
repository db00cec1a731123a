import json
import random
import socket
import subprocess
import time

import pytest
import torch
from allennlp.data import DatasetReader
from allennlp.data.data_loaders import MultiProcessDataLoader

from lsgn_srl import SrlError, formats
from lsgn_srl.plugin.dataset_readers.example_field import example_of
from lsgn_srl.plugin.dataset_readers.readers import CorpusReader
from lsgn_srl.plugin.training.batch_sampler import SentenceBatchSampler
from lsgn_srl.plugin.training.staircase import StaircaseDecay
from tests import tiny
from tests.formats.test_layouts import LAYOUTS
from tests.support import CORPORA, GOLD, LSGN_SRL, sentence


def words(instances):
    return sorted(example_of(instance).sentence.words for instance in instances)


@pytest.mark.parametrize("name", [n for n in LAYOUTS if LAYOUTS[n] not in ("props", "json")])
def test_registered_readers(name):
    reader = DatasetReader.by_name(f"lsgn_{LAYOUTS[name]}")(per_predicate=True)
    assert len(words(reader.read(CORPORA / name))) == 11


@pytest.mark.parametrize("lazy", [None, 2])
def test_workers_read_each_sentence_once(lazy):
    loader = MultiProcessDataLoader(
        CorpusReader(), str(GOLD), batch_size=1, num_workers=3, max_instances_in_memory=lazy
    )
    assert words(loader.iter_instances()) == sorted(s.words for s in formats.read(GOLD))


def test_data_without_words_is_refused():
    with pytest.raises(SrlError, match="a props file has no words"):
        list(CorpusReader().read(CORPORA / "gold.props"))


@pytest.mark.parametrize("by_length", [False, True])
def test_batches_hold_each_sentence_once_within_both_limits(by_length):
    random.seed(0)
    instances = list(CorpusReader().read(GOLD)) * 5
    batches = SentenceBatchSampler(16, 2, by_length).get_batch_indices(instances)
    assert sorted(sum(batches, [])) == list(range(40))
    assert max(map(len, batches)) == 2
    assert all(sum(len(example_of(instances[i])) for i in batch) <= 16 for batch in batches)


def test_the_staircase():
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1)
    scheduler, rates = StaircaseDecay(optimizer, 0.5, 2), []
    for _ in range(5):
        scheduler.step_batch()
        rates.append(optimizer.param_groups[0]["lr"])
    assert rates == [1, 1, 0.5, 0.5, 0.25]


def test_a_killed_run_recovers_at_its_learning_rate(cli, tmp_path):
    config, path, folder = (
        tiny.read_config("span_graph/tiny"),
        tmp_path / "c.json",
        tmp_path / "run",
    )
    config["data_loader"]["batches_per_epoch"] = 60
    schedule = {"type": "lsgn_staircase", "decay_rate": 0.9, "decay_steps": 7}
    config["trainer"].update(num_epochs=3, learning_rate_scheduler=schedule)
    path.write_text(json.dumps(config))
    with subprocess.Popen([*LSGN_SRL, "train", path, "-s", folder], stderr=subprocess.DEVNULL) as p:
        log = folder / "out.log"
        while p.poll() is None and not (log.exists() and "Epoch 1/2" in log.read_text()):
            time.sleep(0.02)
        p.kill()
    assert [file.name for file in folder.glob("metrics*")] == ["metrics_epoch_0.json"]
    first_epoch = (folder / "metrics_epoch_0.json").read_text()
    cli("train", path, "-s", folder, "--recover")
    assert (folder / "metrics_epoch_0.json").read_text() == first_epoch
    [state] = map(torch.load, folder.glob("training_state_*"))
    assert state["optimizer"]["param_groups"][0]["lr"] == pytest.approx(0.02 * 0.9 ** (179 // 7))
    assert (folder / "model.tar.gz").exists()


@pytest.mark.parametrize("model", ["span_graph", "tagger"])
def test_two_processes_with_uneven_shards(cli, model, tmp_path):
    """One rank gets fewer batches than the other, and some without a predicate."""
    data, folder = tmp_path / "data", tmp_path / "run"
    formats.write([*formats.read(GOLD), sentence("Hello there")], data, "propbank")
    config = tiny.read_config(f"{model}/tiny", SRL_TRAIN=data, SRL_DEV=data)
    for loader in ("data_loader", "validation_data_loader"):
        config[loader]["batch_sampler"]["max_tokens"] = 1
    del config["trainer"]["cuda_device"]
    schedule = {"type": "linear_with_warmup", "warmup_steps": 2}
    config["trainer"].update(num_epochs=12, learning_rate_scheduler=schedule, callbacks=["record"])
    with socket.create_server(("127.0.0.1", 0)) as free:
        config["distributed"] = {"cuda_devices": [-1, -1], "primary_port": free.getsockname()[1]}
    (tmp_path / "config.json").write_text(json.dumps(config))
    options = ["-s", folder, "--include-package", "tests.plugin.training.recording"]
    cli("train", tmp_path / "config.json", *options)

    first, second = (torch.load(folder / f"rank{rank}.th") for rank in range(2))
    torch.testing.assert_close(first["weights"], second["weights"], rtol=0, atol=0)
    expected = CorpusReader(per_predicate=model == "tagger").read(data)
    assert sorted(first["seen"] + second["seen"]) == words(expected)

    together = json.loads((folder / "metrics.json").read_text())
    cli("evaluate", folder / "model.tar.gz", data, "--output-file", tmp_path / "alone")
    alone = json.loads((tmp_path / "alone").read_text())
    assert alone["sentences"] == 9 and alone["correct"] > 0
    for key in ("sentences", "correct", "excess", "missed"):
        assert together[f"best_validation_{key}"] == alone[key]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{a: std.extVar('SRL_UNSET')}", "SRL_UNSET"),
        ("{a: ", "config.jsonnet"),
        (None, "config.jsonnet"),
    ],
)
def test_a_mistake_in_a_config_is_one_line(refusal, text, message, tmp_path):
    if text:
        (tmp_path / "config.jsonnet").write_text(text)
    assert message in refusal("train", tmp_path / "config.jsonnet", "-s", tmp_path / "run")
