"""`lsgn-srl finetune` around its training, and checks on what an archive holds."""

import json
import shutil

import pytest
import safetensors.torch
import torch

import lsgn_srl
from tests import tiny
from tests.support import CORPORA, GOLD, REQUESTS, SPAN_GRAPH, TAGGER

QUICK = ["--model", SPAN_GRAPH, "--epochs", 3]


@pytest.mark.parametrize(
    "options",
    [["--learning-rate", "nan"], ["--dev", "missing"], ["--model", "missing"], ["--device", "x"]],
)
def test_arguments_are_checked_before_the_folder_is_made(refusal, options, tmp_path):
    refusal("finetune", GOLD, tmp_path / "run", *QUICK, *options)
    assert not list(tmp_path.iterdir())


def test_it_reports_and_warns_of_two_spellings(cli, tmp_path):
    data = CORPORA / "conll2005_wide.txt"
    plain = cli("finetune", data, tmp_path / "one", *QUICK).err
    assert "--map-roles long" in plain and "new roles: A0, A1" in plain
    assert "F1 on the training data before: 0.00" in plain and "data after: " in plain
    mapped = cli("finetune", data, tmp_path / "two", *QUICK, "--map-roles", "long").err
    assert "new roles: none" in mapped and "before: 9" in mapped and "--map-roles" not in mapped


def test_the_seed(cli, tmp_path):
    data = tmp_path / "data"
    data.write_text(GOLD.read_text() * 30)  # Several batches, whose order the seed decides.
    losses = []
    for name, seed in enumerate((1, 1, 2)):
        cli("finetune", data, tmp_path / str(name), *QUICK, "--epochs", 1, "--seed", seed)
        losses.append(json.loads((tmp_path / f"{name}/metrics.json").read_text())["training_loss"])
    assert losses[0] == losses[1] != losses[2]


def test_a_run_killed_while_it_wrote_a_checkpoint_or_its_archive_resumes(
    cli, refusal, tmp_path, monkeypatch
):
    folder, save = tmp_path / "run", torch.save
    command = ["finetune", GOLD, folder, *QUICK]

    def dying_save(state, path):
        save(state, path)
        if "training_state_e2" in str(path):
            with open(path, "r+b") as stream:
                stream.truncate(100)
            raise SystemExit

    def dying_add(*_, **__):
        raise SystemExit

    for target, dying in ("torch.save", dying_save), ("tarfile.TarFile.add", dying_add):
        with monkeypatch.context() as patch, pytest.raises(SystemExit):
            patch.setattr(target, dying)
            cli(*command)
        assert not (folder / "model.tar.gz").exists()
    first_epoch = (folder / "metrics_epoch_0.json").stat().st_mtime_ns
    assert "unfinished run of other data or settings" in refusal(*command, "--seed", 5)
    assert "resuming" in cli(*command).err
    assert (folder / "metrics_epoch_0.json").stat().st_mtime_ns == first_epoch
    assert (folder / "metrics_epoch_2.json").exists() and not list(folder.glob("*.th"))
    assert lsgn_srl.load(folder / "model.tar.gz")("Lena sold the boat.")[0].frames


def test_encoders_in_folders(cli, refusal, encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = tiny.shrink(tiny.read_config("span_graph/english_accurate"), encoder)
    cli("bundle", tiny.train(config, tmp_path / "run"), "--compact", "-o", "compact")
    shutil.copytree(encoder, "copy")
    cli("finetune", GOLD, "tuned", "--model", "compact", "--encoder", "copy", "--epochs", 1)
    monkeypatch.chdir("run")
    cli("label", REQUESTS, "--model", "../tuned/model.tar.gz")

    state = safetensors.torch.load_file("../copy/model.safetensors")
    state["encoder.layer.1.output.dense.weight"] += 0.01
    safetensors.torch.save_file(state, "../copy/model.safetensors", {"format": "pt"})
    options = ["label", REQUESTS, "--model", "../compact", "--encoder"]
    assert "not the encoder that the model was trained on" in refusal(*options, "../copy")
    assert "connect" not in refusal(*options, tmp_path / "run" / "vocabulary")


def test_one_flipped_bit_is_noticed(refusal, tmp_path):
    content = bytearray(TAGGER.read_bytes())
    for place in len(content) // 2, len(content) - 6:
        (tmp_path / "model").write_bytes(
            content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]
        )
        assert "not a whole tar archive" in refusal(
            "label", REQUESTS, "--model", tmp_path / "model"
        )


@pytest.mark.parametrize("flags", [["--epochs", 30], ["--partial"]], ids=["whole", "partial"])
def test_a_new_role_is_learned_for_its_verb_alone(cli, tmp_path, flags):
    (tmp_path / "a.bio").write_text("1 Lena sold the boat . ||| B-SELLER B-V B-ARG1 I-ARG1 O\n")
    assert "of the stances" in cli("finetune", tmp_path / "a.bio", tmp_path / "run", *flags).err
    tuned = lsgn_srl.load(tmp_path / "run")
    sold, chased, doubted = tuned(
        "Lena sold the boat. The dog chased the cat. Omar said that Ida might leave Dover."
    )
    assert [one.frames[0].arguments[0].role for one in (sold, chased)] == ["SELLER", "ARG0"]
    assert (doubted.frames[-1].stance, doubted.frames[-1].source) == ("possible", 0)
    assert len(doubted.names) == 3


def test_a_result_that_is_worse_on_dev(cli, tmp_path):
    options = "--dev", GOLD, "--learning-rate", 1
    assert "is worse than" in cli("finetune", GOLD, tmp_path / "run", *QUICK, *options).err
