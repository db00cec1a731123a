"""The labeller and the spaCy component inside programs."""

import multiprocessing
import pickle
import shutil
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy
import pytest
import spacy
from spacy.tokens import Doc

import lsgn_srl
from lsgn_srl.spacy_component import frames
from tests.support import EXPORT, SPAN_GRAPH

TEXT = "Lena sold the boat."
LONG = "word " * 2001


@pytest.fixture(scope="module", params=[EXPORT, SPAN_GRAPH], ids=["onnx", "torch"])
def labeller(request):
    return lsgn_srl.load(request.param)


def pipeline(archive=EXPORT):
    nlp = spacy.blank("en")
    nlp.add_pipe("lsgn_srl", config={"archive": str(archive)})
    return nlp


def senses(doc):
    return [frame.attrs["sense"] for frame in frames(doc)]


def test_pickling(labeller):
    assert pickle.loads(pickle.dumps(labeller))(TEXT) == labeller(TEXT)


def test_under_spawn_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(EXPORT.parent)
    labeller, nlp = lsgn_srl.load(EXPORT.name), pipeline(EXPORT.name)
    monkeypatch.chdir(tmp_path)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(labeller, TEXT).result() == labeller(TEXT)
        assert senses(pool.submit(nlp, TEXT).result()) == ["sell.01"]


def test_threads(labeller, monkeypatch):
    monkeypatch.setattr("lsgn_srl.labelling.word_pieces._CACHED_WORDS", 3)
    texts = [f"Lena sold {number} boats " * (1 + number % 3) for number in range(60)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(labeller, texts)) == list(map(labeller, texts))


def test_a_stream_names_a_bad_text_and_can_go_on(labeller):
    with pytest.raises(lsgn_srl.SrlError, match="text 1: "):
        list(labeller.stream([TEXT, None]))
    first, error, last = labeller.stream([TEXT, LONG, TEXT], errors="yield")
    assert first == last and isinstance(error, lsgn_srl.SrlError) and "text 1: more" in str(error)


@pytest.mark.parametrize("predicates", [numpy.array([1]), [numpy.int32(1)], range(1, 2)])
def test_numpy_and_ranges(labeller, predicates):
    result = labeller.label_tokens(numpy.array(["Lena", "sold", "it"]), predicates)
    assert result == labeller.label_tokens(["Lena", "sold", "it"], [1])
    assert type(result[0].frames[0].predicate) is int and type(result[0].words[0]) is str


def test_a_sentence_has_its_own_text(labeller):
    text = "Rain fell.  Lena  sold it."
    assert [(s.typed_text, s.text) for s in labeller(text)][1] == ("Lena  sold it.", text)


def test_a_file_wins_over_a_models_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXPORT, "accurate")
    assert type(lsgn_srl.load("accurate").engine.backend).__name__ == "OnnxBackend"


def test_other_plugins_are_imported_only_for_an_archive_that_needs_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".allennlp_plugins").write_text("my_srl_plugin\n")
    (tmp_path / "my_srl_plugin.py").write_text(
        "from allennlp.models import Model\n"
        "from lsgn_srl.plugin.models.span_graph import SpanGraph\n"
        "Model.register('my_graph')(type('Mine', (SpanGraph,), {}))\n"
    )
    lsgn_srl.load(SPAN_GRAPH)
    assert "my_srl_plugin" not in sys.modules
    shutil.unpack_archive(SPAN_GRAPH, "mine")
    config = tmp_path / "mine" / "config.json"
    config.write_text(config.read_text().replace("lsgn_span_graph", "my_graph"))
    assert lsgn_srl.load("mine")(TEXT)[0].predicates == (1,)


def test_spacy_honours_its_error_handler():
    nlp, failed = pipeline(), []
    with pytest.raises(lsgn_srl.SrlError):
        list(nlp.pipe([TEXT, LONG]))
    nlp.set_error_handler(lambda name, component, docs, error: failed.extend(docs))
    assert list(map(senses, nlp.pipe([TEXT, LONG, TEXT]))) == [["sell.01"]] * 2
    assert [doc.text for doc in failed] == [LONG]


def test_spacy_saves_its_model(tmp_path):
    moved = shutil.copy(EXPORT, tmp_path / "model")
    pipeline(moved).to_disk(tmp_path / "saved")
    moved.unlink()
    spacy.load(tmp_path / "saved").to_disk(tmp_path / "saved")
    assert senses(spacy.load(tmp_path / "saved")(TEXT)) == ["sell.01"]


def test_merged_documents_must_be_labelled_again():
    nlp = pipeline()
    merged = Doc.from_docs(list(nlp.pipe([TEXT, TEXT])))
    with pytest.raises(lsgn_srl.SrlError, match="Doc.from_docs"):
        frames(merged)
    assert [frame.attrs["predicate"] for frame in frames(nlp(merged))] == [1, 6]
