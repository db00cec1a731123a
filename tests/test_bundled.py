"""The bundled English model. Its frozen half comes from the Hugging Face hub."""

import pytest

import lsgn_srl
from lsgn_srl import bundled
from tests.support import ROOT


@pytest.fixture(scope="module", params=["float32", "int8"])
def labeller(request):
    return lsgn_srl.load(precision=request.param)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Lena sold the boat to her brother last spring.",
            {
                "sell.01": "[ARG0: Lena] [V: sold] [ARG1: the boat] [ARG2: to her brother] "
                "[ARGM-TMP: last spring] ."
            },
        ),
        ("The soup is cold.", {"be.01": "[ARG1: The soup] [V: is] [ARG2: cold] ."}),
        ("Mira has two goats.", {"have.03": "[ARG0: Mira] [V: has] [ARG1: two goats] ."}),
        (
            "The council's rejection of the plan surprised us.",
            {
                "reject.01": "[ARG0: The council 's] [V: rejection] [ARG1: of the plan] "
                "surprised us .",
                "surprise.01": "[ARG0: The council 's rejection of the plan] [V: surprised] "
                "[ARG1: us] .",
            },
        ),
        ("What a day!", {}),
    ],
)
def test_its_predictions(labeller, text, expected):
    [answer] = labeller(text).to_json()["sentences"]
    found = {verb["sense"]: verb["description"] for verb in answer["verbs"]}
    assert expected.items() <= found.items() and bool(found) == bool(expected)


def test_auxiliaries_can_be_hidden():
    for hide, verbs in (False, ["Did", "say", "leave"]), (True, ["say", "leave"]):
        [sentence] = lsgn_srl.load(hide_empty=hide)("Did Omar say he might leave?")
        assert [sentence.words[index] for index in sentence.predicates] == verbs


def test_frames_near_the_end_of_600_words(labeller):
    [sentence] = labeller("the dog barked and " * 150)
    assert len(sentence) == 600
    assert any(frame.arguments and frame.predicate > 580 for frame in sentence.frames)


def test_the_demo_shows_a_verb_a_copula_and_a_noun(labeller):
    result = labeller((ROOT / "fixtures" / "demo.txt").read_text())
    found = {s.words[frame.predicate] for s in result for frame in s.frames if frame.arguments}
    assert found >= {"sold", "is", "rejection"}


def test_its_size():
    assert sum(file.stat().st_size for file in bundled.ENGLISH.rglob("*")) <= 25_000_000
