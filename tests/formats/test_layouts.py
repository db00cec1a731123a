"""Every layout of the fixtures gives the same sentences, however it was saved."""

import gzip
import re
import shutil

import pytest

from lsgn_srl import formats
from tests.support import CORPORA, GOLD, spans

EXPECTED = [
    ("Lena sold the boat .", {1: "ARG0:0-1 V:1-2 ARG1:2-4"}),
    (
        "Owls that hunt pick mice up .",
        {2: "ARG0:0-1 R-ARG0:1-2 V:2-3", 3: "ARG0:0-3 V:3-4 ARG1:4-5 C-V:5-6"},
    ),
    ("What a view !", {}),
    (
        "The café , Omar said , closed early .",
        {4: "ARG1:0-2 ARG0:3-4 V:4-5 C-ARG1:6-8", 6: "ARG1:0-2 V:6-7 ARGM-TMP:7-8"},
    ),
    ("Ida gave up in May .", {1: "ARG0:0-1 V:1-3 ARGM-TMP:3-5"}),
    ("Whoever else left .", {2: "ARG0:0-2 R-ARG0:0-1 V:2-3"}),
    (
        "Their rejection of plan # 2 is final .",
        {1: "ARG0:0-1 V:1-2 ARG1:2-6", 6: "ARG1:0-6 V:6-7 ARG2:7-8"},
    ),
    ("Rain has fallen -LRB- again -RRB- .", {1: "V:1-2", 2: "ARG1:0-1 V:2-3 ARGM-TMP:4-5"}),
]
LAYOUTS = {
    "propbank.gold_conll": "propbank",
    "conll2012.v4_gold_conll": "conll2012",
    "conll2012_v12": "conll2012",
    "conll2005_wide.txt": "conll2005",
    "conll2005_narrow.txt": "conll2005",
    "conll2005_layers": "conll2005",
    "gold.props": "props",
    "lsgn.jsonlines": "jsonlines",
    "deep_srl.bio": "bio",
    "answers.jsonl": "json",
}
FILES = [name for name in LAYOUTS if (CORPORA / name).is_file()]
SAVED = {
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old_mac": lambda text: text.replace("\n", "\r"),
    "tabs": lambda text: re.sub(" +", "\t", text),
    "extra_blank_lines": lambda text: "\n \n" + text.replace("\n\n", "\n\t\n\n\n") + "\n\n",
    "no_final_newline": str.rstrip,
    "padded": lambda text: text.replace("\n", "  \n"),
}


@pytest.mark.parametrize("told", [False, True])
@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_frames(name, told):
    format = LAYOUTS[name]
    expected = [item for item in EXPECTED if item[1] or format != "bio"]
    found = list(formats.read(CORPORA / name, format if told else None))
    for sentence, (text, frames) in zip(found, expected, strict=True):
        assert format == "props" or sentence.words == tuple(text.split())
        assert sentence.predicates == tuple(frames)
        for frame in sentence.frames:
            pieces = frames[frame.predicate]
            if format == "conll2005":
                pieces = pieces.replace("ARG", "A")
            if format == "bio":  # Tags cannot nest.
                pieces = pieces.replace("R-ARG0:0-1", "")
            assert frame.pieces == spans(pieces)


@pytest.mark.parametrize("name", [*FILES[:3], "conll2005_layers", "answers.jsonl"])
def test_rolesets(name):
    owls = list(formats.read(CORPORA / name))[1]
    assert [frame.roleset for frame in owls.frames] == ["hunt.01", "pick.04"]


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_as_users_save_it(name, way, tmp_path):
    path = tmp_path / "Données été.TXT"
    path.write_bytes(SAVED[way]((CORPORA / name).read_text(encoding="utf-8")).encode())
    assert list(formats.read(path)) == list(formats.read(CORPORA / name))


@pytest.mark.parametrize("name", ["propbank.gold_conll", "conll2012.v4_gold_conll"])
def test_token_indices_stand_in_for_missing_blank_lines(name, tmp_path):
    (tmp_path / name).write_bytes((CORPORA / name).read_bytes().replace(b"\n\n", b"\n"))
    assert list(formats.read(tmp_path / name)) == list(formats.read(CORPORA / name))


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_folder_of_gzipped_files_with_upper_case_suffixes(name, tmp_path):
    source = CORPORA / name
    for file in [source] if source.is_file() else filter(lambda f: f.is_file(), source.rglob("*")):
        target = tmp_path / f"{file.relative_to(CORPORA)}.GZ"
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(gzip.compress(file.read_bytes()))
    (tmp_path / "README.md").write_text("Notes about the data.")
    (tmp_path / ".DS_Store").write_bytes(b"\0\1")
    assert list(formats.read(tmp_path)) == list(formats.read(source))


def test_a_filled_file_supersedes_its_skeleton(tmp_path):
    shutil.copy(GOLD, tmp_path / "a.gold_conll")
    (tmp_path / "a.gold_skel").write_text("doc 0 0 [WORD] NN * - -\n")
    assert list(formats.read(tmp_path)) == list(formats.read(GOLD))


def test_one_layer_file_brings_its_siblings():
    path = CORPORA / "conll2005_layers" / "props" / "devel.24.props"
    assert list(formats.read(path)) == list(formats.read(CORPORA / "conll2005_wide.txt"))


def test_a_system_output_replaces_the_gold_list(tmp_path):
    path = tmp_path / "output"
    path.write_text(
        '{"sentences": [["Hi"], ["Rain", "fell"]], "srl": [[], []],'
        ' "predicted_srl": [[2, 1, 1, "ARG1"]]}'
    )
    assert list(formats.read(path))[1].frames[0].arguments == spans("ARG1:0-1")


def test_allennlp_models_answers_are_read(tmp_path):
    path = tmp_path / "output"
    path.write_text('{"verbs": [{"verb": "b", "tags": ["B-ARG1", "B-V"]}], "words": ["a", "b"]}')
    [frame] = next(formats.read(path)).frames
    assert (frame.predicate, frame.arguments) == (1, spans("ARG1:0-1"))


def test_the_detector_lines_of_deep_srl(tmp_path):
    (tmp_path / "lines").write_text("Owls that hunt pick mice ||| O O V V O\n")
    assert next(formats.read(tmp_path / "lines")).predicates == (2, 3)
