"""Programs that were written for allennlp-models, and its conventions."""

import json
import sys

import pytest
from allennlp.data import Token
from allennlp.predictors import Predictor

import lsgn_srl
from lsgn_srl import bundled
from lsgn_srl.formats.answers import to_answer
from tests.support import PIPELINE, TAGGER, json_lines, run

# It names nothing of ours but the path.
CLIENT = """
import json, sys
{prelude}
from allennlp.predictors.predictor import Predictor

predictor = Predictor.from_path(
    sys.argv[1], predictor_name="semantic_role_labeling", language="en_core_web_sm"
)
text = "Ida could not sell it."
tokens = predictor._tokenizer.tokenize(text)
own = predictor._dataset_reader.text_to_instance(tokens, [int(t.text == "sell") for t in tokens])
answers = [
    predictor.predict(sentence=text),
    predictor.predict_json({{"sentence": text}}),
    predictor.predict_batch_json([{{"sentence": text}}])[0],
    predictor.predict_tokenized([token.text for token in tokens]),
    predictor.predict_instances(predictor.tokens_to_instances(tokens)),
    predictor.predict_instances([own]),
]
print(json.dumps([
    [predictor.make_srl_string(answer["words"], verb["tags"]) for verb in answer["verbs"]]
    for answer in answers
]))
"""
COULD = "Ida [V: could] not sell it ."
SELL = "[ARG0: Ida] [ARGM-MOD: could] [ARGM-NEG: not] [V: sell] [ARG1: it] ."
FRAMES = {
    "Omar made a decision.": ["[ARG0: Omar] [V: made] [ARG1: a decision] ."],
    "Ida could not sell it.": [COULD, SELL],
    "They re-elected her.": ["[ARG0: They] re - [V: elected] [ARG1: her] ."],
    "The boat is red.": ["[ARG1: The boat] [V: is] [ARG2: red] ."],
    "Lena picked the book up.": ["[ARG0: Lena] [V: picked] [ARG1: the book] up ."],
    "Ben will take a walk tomorrow.": [
        "Ben [V: will] take a walk tomorrow .",
        "[ARG0: Ben] [ARGM-MOD: will] [V: take] [ARG1: a walk] [ARGM-TMP: tomorrow] .",
    ],
    "The sale of the boat.": [],
}


def descriptions(answer):
    return [verb["description"] for verb in answer["verbs"]]


@pytest.fixture(scope="module")
def predictor():
    return Predictor.from_path(bundled.ENGLISH, "semantic_role_labeling", import_plugins=False)


@pytest.mark.parametrize(
    "prelude",
    ["import allennlp_models.structured_prediction", "sys.modules['allennlp_models'] = None"],
    ids=["with their package", "without it"],
)
def test_a_client_runs_with_only_the_path_changed(prelude, tmp_path):
    done = run(
        [sys.executable, "-c", CLIENT.format(prelude=prelude), bundled.ENGLISH], cwd=tmp_path
    )
    assert json.loads(done.stdout.splitlines()[-1]) == [*[[COULD, SELL]] * 5, [SELL]]


def test_every_door_gives_the_same_frames(predictor, cli, tmp_path):
    (tmp_path / "text").write_text("\n".join(FRAMES))
    labeller = lsgn_srl.load(conventions="ontonotes")
    for answers in (
        json_lines(cli("label", tmp_path / "text", "--conventions", "ontonotes").out),
        [to_answer(labeller(text)[0]) for text in FRAMES],
        [predictor.predict(text) for text in FRAMES],
    ):
        assert [*map(descriptions, answers)] == [*FRAMES.values()]


def test_given_predicates_are_kept_and_a_light_verb_has_its_roles(predictor):
    tokens = [Token(word) for word in "Omar made a decision".split()]
    instances = [
        predictor._dataset_reader.text_to_instance(tokens, labels)
        for labels in ([0, 0, 0, 1], [0, 1, 0, 0])
    ]
    made = "[ARG0: Omar] [V: made] [ARG1: a decision]"
    assert descriptions(predictor.predict_instances(instances[1:])) == [made]
    assert [verb["index"] for verb in predictor.predict_instances(instances)["verbs"]] == [3, 1]


def test_a_clients_own_word_classes_choose_the_verbs(predictor):
    tokens = [Token("Dogs", pos_="NOUN"), Token("can", pos_="X"), Token("bark", pos_="VERB")]
    answer = predictor.predict_instances(predictor.tokens_to_instances(tokens))
    assert [verb["verb"] for verb in answer["verbs"]] == ["bark"]


def test_only_verbs_keeps_the_one_who_made_the_decision():
    [sentence] = lsgn_srl.load(only=["verbs"])("Omar made a decision.")
    assert descriptions(to_answer(sentence)) == FRAMES["Omar made a decision."]


@pytest.mark.parametrize("conventions", ["propbank", "ontonotes"])
def test_the_predicates_own_tag_begins_the_verb(conventions):
    [sentence] = lsgn_srl.load(conventions=conventions)("They re-elected the mayor.")
    [verb] = to_answer(sentence)["verbs"]
    assert (verb["verb"], verb["tags"][verb["index"]]) == ("elected", "B-V")


def test_the_name_opens_a_tagger_and_a_pipeline_too():
    request = {"tokens": "The crew fixed it .".split(), "predicates": [2]}
    for archive in TAGGER, PIPELINE:
        own = Predictor.from_path(archive, "semantic_role_labeling", import_plugins=False)
        assert own.predict_json(request)["verbs"][0]["tags"][2] == "B-V"
