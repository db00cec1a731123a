"""The formats that are read but not written. Their fixtures hold the same four sentences."""

import bz2
import json
import lzma

import pytest

from lsgn_srl import SrlError, formats
from lsgn_srl.structures.widening import Tree
from tests import tiny
from tests.support import GOLD, ROOT, SPAN_GRAPH, frame, json_lines, sentence, write_json_lines

FOLDER = ROOT / "fixtures" / "read_only"
FILES = sorted(FOLDER.iterdir())
EXPECTED = [
    sentence("Lena sold the boat .", frame(1, "ARG0:0-1 ARG1:2-4")),
    sentence(
        "Old owls that hunt eat mice .",
        frame(3, "ARG0:0-2 R-ARG0:2-3"),
        frame(4, "ARG0:0-4 ARG1:5-6"),
    ),
    sentence("The café is very cold .", frame(2, "ARG1:0-2 ARG2:3-5")),
    sentence("What a view !"),
]


def spans_of(sentences):
    return [(s.words, [(f.predicate, f.pieces) for f in s.frames]) for s in sentences]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_gives_the_same_frames_and_trains_a_model(path, tmp_path):
    assert spans_of(formats.read(path)) == spans_of(EXPECTED)
    windows = tmp_path / "DATA"
    windows.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().rstrip().replace(b"\n", b"\r\n"))
    assert spans_of(formats.read(windows)) == spans_of(EXPECTED)

    config = tiny.read_config("span_graph/tiny", SRL_TRAIN=path, SRL_DEV=path)
    config["trainer"]["num_epochs"], config["data_loader"]["batches_per_epoch"] = 1, 40
    tiny.train(config, tmp_path / "run")
    metrics = json.loads((tmp_path / "run" / "metrics.json").read_text())
    assert metrics["validation_f1-measure-overall"] > 0.7


@pytest.mark.parametrize(
    "name", ["up1.conllu", "up2.conllup", "conll2009.txt", "huggingface.jsonl"]
)
def test_rolesets(name):
    assert [f.roleset for f in list(formats.read(FOLDER / name))[1].frames] == ["hunt.01", "eat.01"]


def test_hugging_face_rows_a_sentence_a_line_with_their_trees(tmp_path):
    rows = [
        s
        for row in json_lines((FOLDER / "huggingface.jsonl").read_text())
        for s in row["sentences"]
    ]
    found = list(formats.read(write_json_lines(tmp_path / "rows", rows)))
    assert spans_of(found) == spans_of(EXPECTED) and found[0].layers["pos"][1] == "VBD"


def test_an_array_on_one_line_may_pass_the_limit_of_a_line(tmp_path, monkeypatch):
    (tmp_path / "all").write_text(json.dumps(json.loads((FOLDER / "answers.json").read_text())))
    monkeypatch.setenv("LSGN_SRL_MAX_LINE_BYTES", "100")
    assert spans_of(formats.read(tmp_path / "all")) == spans_of(EXPECTED)


@pytest.mark.parametrize(
    "marks",
    [
        {"label": [[0, 5, "ARG0"], [6, 10, "V"]]},
        {
            "label": [
                {"start": 0, "end": 6, "labels": ["ARG0"]},
                {"start": 6, "end": 10, "labels": ["V"]},
            ]
        },
        {"arguments": [[6, "ARG0", 0, 5]], "sentences": [[0, 11], [12, 17]]},
    ],
)
def test_other_exports_of_offsets(marks, tmp_path):
    path = write_json_lines(tmp_path / "in", [{"text": "Owl's left. Rain.", **marks}])
    expected = [sentence("Owl 's left .", frame(2, "ARG0:0-2")), sentence("Rain .")]
    assert spans_of(formats.read(path)) == spans_of(expected)


def test_a_noun_can_head_its_own_argument_and_contractions_are_no_words(tmp_path):
    assert Tree(["the", "seller"], [1, -1], ["det", "root"]).widen(1, 1) == (1, 2)
    text = (FOLDER / "up1.conllu").read_text().replace("3\tthe", "3-4\ttheboat\t_\n3\tthe")
    (tmp_path / "in").write_text(text)
    assert spans_of(formats.read(tmp_path / "in")) == spans_of(EXPECTED)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS\n1\t_\t_\t_\n", "merge it with"),
        ("1\ta\t_\t_\t_\t_\t2\t_\tY\tgo.01\t_\n2\tb\t_\t_\t_\t_\t1\t_\t_\t_\tA0\n", "a cycle"),
        ('{"text": "a b", "label": [[0, 1, "V"], [2, 3, "V"]]}', "2 spans are labelled V"),
        ('{"text": "a b", "label": [[0, 9, "V"]]}', "outside the text"),
        ('{"text": "cafe\\u0301 shut", "label": [[0, 4, "V"]]}', "from its accent"),
        ("a - *\nb go (V*\n", "(read as conll2005; --from"),
        (
            '{"words": ["a", "b"], "verbs": [{"tags": ["B-A0", "B-V"], '
            '"arguments": [{"role": "A1", "start": 0, "end": 1}]}]}',
            '"tags" and "arguments" disagree',
        ),
    ],
)
def test_faults_are_named(content, cause, tmp_path):
    (tmp_path / "in").write_text(content)
    with pytest.raises(SrlError, match=r"in:\d") as raised:
        list(formats.read(tmp_path / "in"))
    assert cause in str(raised.value)


def test_an_answer_without_a_verb_span_gets_one(tmp_path):
    verb = {"index": 1, "arguments": [{"role": "A0", "start": 0, "end": 1}]}
    path = write_json_lines(tmp_path / "in", [{"words": ["a", "b"], "verbs": [verb]}])
    assert list(formats.read(path)) == [sentence("a b", frame(1, "A0:0-1"))]


def test_a_conll2005_folder_without_props(refusal, tmp_path):
    (tmp_path / "devel.24.words").write_text("Rain\nfell\n")
    assert "no .props file" in refusal("show", tmp_path)


@pytest.mark.parametrize(("suffix", "module"), [("bz2", bz2), ("xz", lzma)])
def test_other_compressions(cli, suffix, module, tmp_path):
    (tmp_path / f"in.{suffix}").write_bytes(module.compress(b'{"sentence": "Rain fell."}'))
    cli("predict", SPAN_GRAPH, tmp_path / f"in.{suffix}", "--output-file", tmp_path / "out")
    assert json.loads((tmp_path / "out").read_text())["words"] == ["Rain", "fell", "."]
    cli("convert", GOLD, tmp_path / f"out.{suffix}", "--to", "bio")
    assert module.decompress((tmp_path / f"out.{suffix}").read_bytes()).startswith(b"1 Lena")
