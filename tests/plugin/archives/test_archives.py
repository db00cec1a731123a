import io
import json
import shutil
import tarfile

import pytest
import torch

import lsgn_srl
from tests import tiny
from tests.support import (
    ARCHIVES,
    CORPORA,
    DETECTOR,
    GOLD,
    REQUESTS,
    SPAN_GRAPH,
    TAGGER,
    json_lines,
    without_scores,
)


def test_format_1_still_opens_and_answers_alike(cli, archive):
    expected = json_lines((ARCHIVES / archive.name.replace("tar.gz", "jsonl")).read_text("utf-8"))
    status = int(any("error" in answer for answer in expected))
    found = json_lines(cli("label", REQUESTS, "--model", archive, status=status).out)
    assert without_scores(found) == without_scores(expected)


@pytest.mark.parametrize("command", [["label", REQUESTS, "--model", "x"], ["evaluate", "x", GOLD]])
def test_archives_that_cannot_be_opened(refusal, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert refusal(*command) == "lsgn-srl: x: no such file or folder"

    (tmp_path / "x").write_bytes(TAGGER.read_bytes()[:9000])
    assert "x: not a whole tar archive" in refusal(*command)

    for name, kind in ("../outside", tarfile.REGTYPE), ("link", tarfile.SYMTYPE):
        with tarfile.open("x", "w:gz") as archive:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = kind, ".."
            archive.addfile(member, io.BytesIO())
        assert f"refused, as {name!r}" in refusal(*command)

    (tmp_path / "x").unlink()
    (tmp_path / "x").mkdir()
    assert "config.json" in refusal(*command)

    shutil.unpack_archive(TAGGER, "x")
    torch.save(torch.load("x/weights.th") | {"archive_format": torch.tensor(3)}, "x/weights.th")
    assert "has format 3, and this lsgn_srl reads up to 2; upgrade" in refusal(*command)


def test_a_bundle_stands_alone(cli, tmp_path):
    members = [shutil.copy(p, tmp_path / f"{n}") for n, p in enumerate([TAGGER, DETECTOR, TAGGER])]
    cli("bundle", *members, "-o", tmp_path / "bundle.tar.gz")
    for member in members:
        member.unlink()
    [[frame]] = (s.frames for s in lsgn_srl.load(tmp_path / "bundle.tar.gz")("Lena sold the boat."))
    assert (frame.roleset, len(frame.arguments)) == ("sell.01", 2)


@pytest.mark.parametrize(
    ("members", "reason"),
    [
        ([TAGGER, SPAN_GRAPH], "only taggers form an ensemble"),
        ([DETECTOR, SPAN_GRAPH], "a pipeline ends with a tagger"),
        ([DETECTOR, DETECTOR, TAGGER], "a second predicate detector"),
    ],
)
def test_members_that_do_not_combine(refusal, members, reason, tmp_path):
    assert reason in refusal("bundle", *members, "-o", tmp_path / "out")


def test_taggers_of_different_corpora_do_not_combine(refusal, tmp_path):
    config = tiny.read_config("tagger/tiny", SRL_TRAIN=CORPORA / "conll2005_wide.txt")
    other = tiny.train(tiny.shrink(config, None), tmp_path)
    assert "shares no role" in refusal("bundle", TAGGER, other, "-o", tmp_path / "out")


def test_a_compact_archive_with_its_encoder_in_another_folder(cli, refusal, encoder, tmp_path):
    moving = shutil.copytree(encoder, tmp_path / "encoder")
    config = tiny.shrink(tiny.read_config("span_graph/ewt_bundled"), moving)
    compact = tmp_path / "compact.tar.gz"
    cli("bundle", tiny.train(config, tmp_path / "run"), "--compact", "-o", compact)
    with tarfile.open(compact) as archive:
        weights = archive.extractfile("weights.safetensors").read()
        assert b"word_embeddings" not in weights and b'"F32"' not in weights
        assert str(GOLD) not in archive.extractfile("config.json").read().decode()
    shutil.rmtree(moving)
    assert "--encoder FOLDER" in refusal("label", REQUESTS, "--model", compact)
    assert (
        len(json_lines(cli("label", REQUESTS, "--model", compact, "--encoder", encoder).out)) == 4
    )


@pytest.mark.parametrize("start", [SPAN_GRAPH, TAGGER])
def test_fine_tuning_learns_a_new_role(cli, refusal, start, tmp_path):
    data, folder = tmp_path / "mine.bio", tmp_path / "run"
    data.write_text("1 Lena sold the boat . ||| B-SELLER B-V B-ARG1 I-ARG1 O\n")
    options = ["finetune", data, folder, "--model", start, "--epochs", 30, "--learning-rate", 0.01]
    [archive] = cli(*options).out.splitlines()
    assert not (folder / "start").exists() and not list(folder.glob("*.th"))
    [verb] = json.loads(cli("label", data, "--model", archive).out)["verbs"]
    assert verb["description"] == "[SELLER: Lena] [V: sold] [ARG1: the boat] ."
    assert "already exists" in refusal(*options)


@pytest.mark.parametrize("start", [SPAN_GRAPH, TAGGER])
def test_fine_tuning_starts_from_what_the_archive_knew(cli, start, tmp_path):
    data = tmp_path / "mine.bio"
    data.write_text("1 Lena sold it ||| B-SELLER B-V O\n")
    options = ["--model", start, "--dev", GOLD, "--epochs", 1, "--learning-rate", 1e-9]
    cli("finetune", data, tmp_path / "run", *options)
    metrics = json.loads((tmp_path / "run" / "metrics.json").read_text())
    assert metrics["validation_f1-measure-overall"] > 0.9
