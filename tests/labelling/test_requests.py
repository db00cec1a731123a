"""What users send, for every kind of model, the bundled one included."""

import pytest
from allennlp.predictors import Predictor
from hypothesis import given
from hypothesis import strategies as st

from lsgn_srl import bundled
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures import Argument, Frame, Sentence
from tests.support import DETECTOR, ENSEMBLE, PIPELINE, SPAN_GRAPH, TAGGER, without_scores

SPLITTER = Splitter("en")


@pytest.fixture(
    scope="module",
    params=[SPAN_GRAPH, TAGGER, DETECTOR, ENSEMBLE, PIPELINE, bundled.ENGLISH],
    ids=lambda path: path.name,
)
def predictor(request):
    return Predictor.from_path(request.param, import_plugins=False)


@pytest.fixture
def ask(predictor):
    """Gives the second token as the predicate to a model that needs one."""
    extra = {"predicates": [1]} if predictor._model.needs_predicates else {}
    return lambda *requests: predictor.predict_batch_json([extra | r for r in requests])


def test_empty_requests_keep_their_places(predictor):
    requests = [{"sentence": ""}, {"sentence": "   "}, {"tokens": []}]
    full = {"sentence": "Lena sold it.", "predicates": [1], "id": [7]}
    empty = {"words": [], "offsets": [], "verbs": []}
    assert [predictor.predict_json(request) for request in requests] == [empty] * 3
    answers = predictor.predict_batch_json([*requests, full, {"text": " \n"}])
    assert answers[:3] == [empty] * 3 and answers[4] == {"sentences": []}
    assert answers[3]["id"] == [7] and len(answers[3]["verbs"]) == 1


@pytest.mark.parametrize("predicates", [[1], [0, 2], []])
def test_exactly_the_given_predicates(ask, predicates):
    [answer] = ask({"tokens": ["Ships", "dock", "here"], "predicates": predicates})
    assert [verb["index"] for verb in answer["verbs"]] == predicates
    assert all(verb["tags"][verb["index"]].endswith("-V") for verb in answer["verbs"])


@pytest.mark.parametrize(
    ("bad", "named"),
    [
        ({"tokens": ["a", "b", "c"], "predicates": [7]}, '"predicates": 7'),
        ({"tokens": ["a", "b", "c"], "predicates": [-1]}, '"predicates": -1'),
        ({"tokens": ["a", "b"], "predicates": [True]}, '"predicates"'),
        ({"sentence": None}, '"sentence"'),
        ({"tokens": "a b"}, '"tokens"'),
        ({"sentense": "a"}, '"sentense"'),
        ({"sentence": "a", "text": "a"}, '"sentence", "text"'),
        ({"tokens": ["a", "b"], "parse": "(S a)"}, '"parse"'),
        ({"tokens": ["a"] * 2001}, "LSGN_SRL_MAX_TOKENS"),
    ],
)
def test_an_error_names_the_field(ask, bad, named):
    error, answer = ask(bad | {"id": "x"}, {"sentence": "Rain fell."})
    assert named in error["error"] and error["id"] == "x"
    assert answer["words"] == ["Rain", "fell", "."]


def test_offsets_index_the_request(ask):
    text = "Ana   fed\tthe  cat and the cat 🐈."
    [answer] = ask({"sentence": text})
    assert [text[a:b] for a, b in answer["offsets"]] == answer["words"]
    assert answer["offsets"][5:8] == [[23, 26], [27, 30], [31, 32]]
    for argument in (a for verb in answer["verbs"] for a in verb["arguments"]):
        assert text[argument["char_start"] : argument["char_end"]] == argument["text"]


def test_text_is_split_into_sentences(predictor):
    answer = predictor.predict_json({"text": "Tom left.\n\n   Ida stayed."})
    if predictor._model.needs_predicates:
        assert '"predicates" is missing' in answer["error"]
    else:
        assert [s["offsets"][0] for s in answer["sentences"]] == [[0, 3], [14, 17]]


def test_tokens_come_back_as_given(ask):
    tokens = ["New York", "did", "n't", "flood", "", "\u200b", "\ud83d", "http://" + "x/" * 250]
    assert ask({"tokens": tokens})[0]["words"] == tokens


def test_spelling_changes_the_words_shown_and_not_the_frames(ask):
    typed, treebank = ask(
        {"sentence": "Owls don’t hunt (again)."},
        {"tokens": ["Owls", "do", "n't", "hunt", "-LRB-", "again", "-RRB-", "."]},
    )
    assert typed["words"][2:5] == ["n’t", "hunt", "("]
    assert [(v["tags"], v["score"]) for v in typed["verbs"]] == [
        (v["tags"], pytest.approx(v["score"], abs=2e-4)) for v in treebank["verbs"]
    ]


def test_a_long_sentence_is_answered_whole(ask):
    [answer] = ask({"sentence": "the dog barked and " * 150, "predicates": [2, 598]})
    assert [(v["index"], len(v["tags"])) for v in answer["verbs"]] == [(2, 600), (598, 600)]


def test_batch_mates_change_nothing(ask):
    short, long = {"sentence": "Lena sold the boat."}, {"sentence": "Owls that hunt mice " * 20}
    assert without_scores(ask(short)[0]) == without_scores(ask(long, short, long)[1])


@given(st.text() | st.text(" \n\t.\"'(é🐈\u0301\u00a0\ud83dabA"))
def test_offsets_hold_for_any_text(text):
    sentences = SPLITTER.sentences(text)
    assert "".join(w for s in sentences for w in s.words) == "".join(text.split())
    for s in sentences:
        whole = Frame(0, (Argument("ARG0", 0, len(s)),))
        answer = to_answer(Sentence(s.words, (whole,), offsets=s.offsets, text=s.text))
        [argument] = answer["verbs"][0]["arguments"]
        assert text[argument["char_start"] : argument["char_end"]] == argument["text"]
        assert tuple(text[a:b] for a, b in answer["offsets"]) == s.words


def test_an_opening_quotation_mark_goes_with_its_sentence():
    assert [s.words[0] for s in SPLITTER.sentences('He left. "Why?" Ida asked.')][:2] == ["He", '"']
