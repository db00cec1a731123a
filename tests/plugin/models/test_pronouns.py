"""The scorer of pronouns, by its recipe at a tiny size."""

import json
import shutil

import lsgn_srl
from recipes import pronouns
from tests import tiny
from tests.support import EXPORT_2, GOLD

TEXT = "Omar sold the boat. He gave up in May."


def test_from_chains_to_a_name_that_survives_fine_tuning_and_export(cli, tmp_path, monkeypatch):
    def shorts(model):
        return [row["ARG0_short"] for row in lsgn_srl.Extractor(model).from_texts([TEXT])]

    monkeypatch.chdir(tmp_path)
    sentences = [words.split() for words in ("Omar sold the boat .", "He gave up in May .")]
    document = json.dumps({"sentences": sentences, "clusters": [[[0, 1], [5, 6]]]})
    (tmp_path / "chains").write_text(f"{document}\n" * 8)
    pronouns.write_mentions(lsgn_srl.load(EXPORT_2).engine, "chains", tmp_path / "mentions")
    folders = dict.fromkeys(["SRL_TRAIN", "SRL_DEV"], "mentions")
    config = tiny.read_config("pronouns/english", SRL_VECTOR_DIM=tiny.ENCODER_SIZE, **folders)
    shutil.unpack_archive(EXPORT_2, "model")
    archive = tiny.train(config, tmp_path / "run")
    pronouns.export(archive, tmp_path / "mentions", tmp_path / "model/pronouns.onnx")
    assert (shorts(EXPORT_2), shorts("model")) == (["Omar", "he"], ["Omar", "Omar"])

    cli("finetune", GOLD, "tuned", "--model", "model", "--epochs", 1)
    cli("export", "tuned", "-o", "again")
    assert shorts("again") == ["Omar", "Omar"]
