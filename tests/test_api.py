import gc
from itertools import count

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import lsgn_srl
from lsgn_srl.spacy_component import frames
from tests.support import SPAN_GRAPH, TAGGER, spans


@pytest.fixture(scope="module")
def labeller():
    return lsgn_srl.load(SPAN_GRAPH)


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("lsgn_srl", config={"archive": str(SPAN_GRAPH)})
    return nlp


def test_one_text(labeller):
    result = labeller("What a view!  Lena sold the boat.")
    assert [s.predicates for s in result] == [(), (1,)]
    assert result[1].frames[0].arguments == spans("ARG0:0-1 ARG1:2-4")
    assert result.to_json()["sentences"][1]["offsets"][0] == [14, 18]


def test_a_stream_is_lazy_and_in_order(labeller):
    stream = labeller.stream(f"Lena sold {number} boats" for number in count())
    assert [next(stream)[0].words[2] for _ in range(3)] == ["0", "1", "2"]


def test_bad_input_raises(labeller):
    with pytest.raises(lsgn_srl.SrlError, match='"predicates": 4'):
        labeller.label_tokens(["a"], predicates=[4])
    with pytest.raises(lsgn_srl.SrlError, match="several texts"):
        labeller.stream("one text")


def test_results_draw_themselves(labeller):
    html = labeller.label_tokens(["Lena", "sold", "<script>"], predicates=[1])._repr_html_()
    assert "ARG0</span>Lena" in html and "&lt;script&gt;" in html and "<script>" not in html


def drawn(doc):
    return [(g.attrs["sense"], [(span.label_, span.text) for span in g]) for g in frames(doc)]


def test_spacy_keeps_its_tokens_and_the_frames_survive_docbin(nlp):
    docs = list(nlp.pipe(["", "What a view! Lena  sold the boat.", " "]))
    expected = [[], [("sell.01", [("ARG0", "Lena"), ("V", "sold"), ("ARG1", "the boat")])], []]
    assert list(map(drawn, docs)) == expected
    loaded = DocBin().from_bytes(DocBin(docs=docs).to_bytes()).get_docs(spacy.blank("en").vocab)
    assert list(map(drawn, loaded)) == expected
    assert len(nlp(Doc(nlp.vocab, words=["New York", "sold", "it"]))) == 3


def test_spacy_frames_outlive_the_callers_document(nlp):
    [frame] = frames(nlp("Lena sold the boat."))
    gc.collect()
    assert [span.text for span in frame] == ["Lena", "sold", "the boat"]


def test_spacy_needs_a_model_that_finds_predicates():
    with pytest.raises(lsgn_srl.SrlError, match="finds its predicates"):
        spacy.blank("en").add_pipe("lsgn_srl", config={"archive": str(TAGGER)})
