import json
import shutil
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from lsgn_srl import formats

SKELETON = """\
google/ewt/email/00/a.xml 0 0 [WORD] NN (TOP(S(NP*) - - (ARG1*)
google/ewt/email/00/a.xml 0 1 [WORD] VBD (VP*))) fall fall.01 (V*)

google/ewt/email/00/a.xml 1 0 [WORD] NFP (TOP*) - -
"""
WORDS = "# comment\n1\tRain\t_\t_\tNN\n2\tfell\t_\t_\tVBD\n\n1\t:)\t_\t_\tNFP\n"
WORDS_FILE = "ud/not-to-release/sources/email/a.xml.conllu"
OPTIONS = ["prepare-ewt", "out", "--propbank", "propbank", "--ud", "ud"]


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    contents = {"propbank/data/google/ewt/email/00/a.xml.gold_skel": SKELETON, WORDS_FILE: WORDS}
    for split in ("train", "dev", "test"):
        listing = "email/00/a.xml.conllu\nemail/00/unlabelled.xml\n"
        contents[f"propbank/docs/evaluation/ewt.{split}.txt"] = listing
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)


def expected_cells():
    return SKELETON.replace("[WORD]", "{}").format("Rain", "fell", ":-RRB-").split()


def test_from_folders(cli, tmp_path):
    assert "CC BY-SA 4.0" in cli(*OPTIONS).out
    for split in ("train", "dev", "test"):
        assert (tmp_path / "out" / f"{split}.gold_conll").read_text().split() == expected_cells()


def test_from_a_url_and_a_tar_file(cli, tmp_path):
    for name in ("propbank", "ud"):
        shutil.make_archive(name, "gztar", base_dir=name)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/propbank.tar.gz"
        cli("prepare-ewt", "out", "--propbank", url, "--ud", "ud.tar.gz", "--splits", "dev")
    [written] = (tmp_path / "out").iterdir()
    assert written.name == "dev.gold_conll" and written.read_text().split() == expected_cells()


def test_another_revision_is_refused(refusal, tmp_path):
    (tmp_path / WORDS_FILE).write_text(WORDS.replace(":)\t", ":\t_\t_\t:\n2\t)\t"))
    assert "a.xml, sentence 2 (': -RRB-') does not fit: UD has 2 words" in refusal(*OPTIONS)
    assert not (tmp_path / "out").exists()


def test_trees_and_ratings(cli, tmp_path):
    rows = ["1 Rain _ NOUN NN _ 2 nsubj _ _", "2 fell _ VERB VBD _ 0 root _ _", ""]
    rows.append("1 :) _ SYM NFP _ 0 root _ _")
    (tmp_path / WORDS_FILE).write_text("\n".join(rows).replace(" ", "\t"))
    folder = tmp_path / "ratings/decomp/data/2.0/normalized/sentence/annotations"
    folder.mkdir(parents=True)
    names = {"ewt-dev-1": {"sentence_id": "email-a-0001"}}
    (tmp_path / "ratings/decomp/data/ud_ids.json").write_text(json.dumps(names))
    node = {"ewt-dev-1-semantics-pred-2": {"factuality": {"factual": {"value": 0.9}}}}
    with zipfile.ZipFile(folder / "factuality.zip", "w") as archive:
        archive.writestr("factuality.json", json.dumps({"data": {"ewt-dev-1": node}}))
    assert "Decompositional" in cli(*OPTIONS, "--ratings", "ratings").out
    rain, smiley = formats.read(tmp_path / "out" / "dev.conllu")
    assert (rain.layers["parents"], rain.layers["ratings"]) == (("2", "0"), ("_", "0.9000"))
    assert "ratings" not in smiley.layers
