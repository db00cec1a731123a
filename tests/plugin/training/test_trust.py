"""A run gives what it would have given unbroken, or says in one line why it stops."""

import json

import pytest
import torch

from lsgn_srl import SrlError, formats
from lsgn_srl.structures.renaming import with_roles_renamed
from tests import tiny
from tests.support import CORPORA, GOLD, TAGGER


def command(config, tmp_path, name="run"):
    (tmp_path / "c.json").write_text(json.dumps(config))
    return "train", tmp_path / "c.json", "-s", tmp_path / name


@pytest.mark.parametrize("kind", ["span_graph", "tagger"])
@pytest.mark.parametrize("checkpoint", ["e2_b0", "e1_b2"])
@pytest.mark.parametrize("batches", [None, 5])
def test_a_recovered_run_has_the_unbroken_runs_weights(
    cli, tmp_path, monkeypatch, kind, checkpoint, batches
):
    config, save = tiny.read_config(f"{kind}/tiny"), torch.save
    config["model"]["encoder"]["recurrent_dropout" + "_probability" * (kind == "tagger")] = 0.3
    config["data_loader"]["batches_per_epoch"] = batches
    config["trainer"].update(num_epochs=4, checkpointer={"save_every_num_batches": 2})
    cli(*command(config, tmp_path, "whole"))

    def dying_save(state, path):
        save(state, path)
        if f"training_state_{checkpoint}" in str(path):
            raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("torch.save", dying_save)
        cli(*command(config, tmp_path))
    cli(*command(config, tmp_path), "--recover")
    whole, recovered = (torch.load(tmp_path / n / "model_state_e4_b0.th") for n in ("whole", "run"))
    torch.testing.assert_close(recovered, whole, rtol=0, atol=0)


@pytest.mark.parametrize("lazy", [{}, {"max_instances_in_memory": 4}])
def test_workers_start_under_spawn(cli, tmp_path, lazy):
    config = tiny.read_config("span_graph/tiny")
    config["data_loader"].update(num_workers=1, start_method="spawn", **lazy)
    config["trainer"]["num_epochs"] = 1
    cli(*command(config, tmp_path))
    assert json.loads((tmp_path / "run/metrics.json").read_text())["training_loss"] > 0


def test_a_dev_set_in_the_other_spelling(cli, tmp_path):
    config = tiny.read_config("span_graph/tiny", SRL_DEV=CORPORA / "conll2005_wide.txt")
    assert "role_rules" in cli(*command(config, tmp_path), status=1).err
    assert not (tmp_path / "run/model.tar.gz").exists()


def test_a_full_disk(cli, tmp_path, monkeypatch):
    save = torch.save
    monkeypatch.setattr("torch.save", lambda state, _: save(state, "/dev/full"))
    found = cli(*command(tiny.read_config("span_graph/tiny"), tmp_path), status=1)
    assert "run: cannot write a checkpoint" in found.err.splitlines()[-1]


def test_nan_in_a_vector_file(tmp_path):
    from allennlp.data import Vocabulary

    from lsgn_srl.plugin.modules.word_vectors import WordVectors

    (tmp_path / "v.txt").write_text("a 1 2\nb nan 1\n")
    with pytest.raises(SrlError, match="v.txt:2: .* nan"):
        WordVectors(Vocabulary(tokens_to_add={"tokens": ["a", "b"]}), 2, str(tmp_path / "v.txt"))


@pytest.mark.parametrize(
    ("role", "status", "message"), [("X", 0, "ARG0"), ("A0", 1, "--map-roles")]
)
def test_a_bundle_names_the_roles_that_it_would_lose(cli, tmp_path, role, status, message):
    formats.write(
        with_roles_renamed(formats.read(GOLD), {"ARG0": role}), tmp_path / "d", "propbank"
    )
    config = tiny.read_config("tagger/tiny", SRL_TRAIN=tmp_path / "d", SRL_DEV=tmp_path / "d")
    config["trainer"]["num_epochs"] = 1
    other = tiny.train(config, tmp_path / "run")
    assert message in cli("bundle", TAGGER, other, "-o", tmp_path / "both", status=status).err
