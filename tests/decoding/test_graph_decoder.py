"""The decoder on scores written out by hand."""

from dataclasses import replace

import numpy
import pytest

from lsgn_srl.decoding.span_graph.decoder import decode_graph
from lsgn_srl.decoding.span_graph.inputs import GraphSettings
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.own_columns import PARENTS, RELATIONS, TAGS
from lsgn_srl.structures.trees import TAG_NAMES
from tests.support import spans

SETTINGS = GraphSettings(
    roles=["C-V", "ARG0", "ARG1", "ARG5", "ARGM-TMP"],
    lexicon=[],
    propbank=True,
    gold_predicates=False,
    max_span_width=30,
    proposals_per_word=2,
    arguments_per_word=0.8,
    predicates_per_word=0.4,
    extra_beam_slots=0,
    unique_core_roles=True,
    null_score=0,
    scores_predicates=True,
)


def decode(text, senses, pairs, settings=SETTINGS, **more):
    """The frame of the second word. `pairs` maps a span to its roles' scores."""
    words = tuple(text.split())
    names = settings.senses.names(words, 1) or [""]
    scores = [[found.get(role, -30) for role in SETTINGS.roles] for found in pairs.values()]
    outputs = {
        "predicates": numpy.array([[1]]),
        "predicate_probabilities": numpy.array([[0.9]]),
        "pairs": numpy.array([[0, 0, *span] for span in pairs]),
        "pair_scores": numpy.array(scores, dtype="float32"),
        "sense_scores": numpy.array([[[senses.get(name, -50) for name in names]]]),
        "classes": numpy.array([[0]]),
        "word_vectors": numpy.zeros((1, len(words), 2)),
    }
    [reading] = decode_graph(settings, outputs | more, [Example(Sentence(words))])
    return Sentence(words, reading.frames)


@pytest.mark.parametrize(
    ("text", "particle", "verb"),
    [("Lena gave up smoking", (2, 3), "V:1-3"), ("Lena gave it up", (3, 4), "V:1-2 C-V:3-4")],
)
def test_a_particle_is_part_of_the_verb(text, particle, verb):
    [frame] = decode(text, {"give_up.07": 1}, {particle: {"C-V": 2}}).frames
    assert (frame.verb, frame.arguments, frame.roleset) == (spans(verb), (), "give_up.07")


def test_a_role_that_the_roleset_lacks_gives_way():
    [frame] = decode("Lena sold it", {"sell.01": 1}, {(2, 3): {"ARG5": 3, "ARG1": 1}}).frames
    assert frame.arguments == spans("ARG1:2-3")


@pytest.mark.parametrize(("agent", "roleset"), [(0.5, "be.03"), (2, "be.01")])
def test_the_roles_can_overturn_the_sense(agent, roleset):
    [frame] = decode("It is so", {"be.03": 1, "be.01": 0}, {(0, 1): {"ARG1": agent}}).frames
    assert (frame.roleset, bool(frame.arguments)) == (roleset, roleset == "be.01")


@pytest.mark.parametrize(
    ("tag", "first", "expected"),
    [
        ("VERB", {"ARG0": -1}, "ARG0:0-1 ARG1:2-3"),
        ("VERB", {"ARG0": -2}, "ARG1:2-3"),
        ("VERB", {"ARGM-TMP": -0.1}, "ARG1:2-3"),
        ("VERB", {"ARG0": 1}, "ARG0:0-1"),
        ("AUX", {"ARG0": -1}, ""),
    ],
)
def test_only_a_main_verb_without_arguments_takes_near_misses(tag, first, expected):
    settings = replace(SETTINGS, bare_verb_discount=1.5, columns=(PARENTS, RELATIONS, TAGS))
    pairs = {(0, 1): first, (2, 3): {"ARG1": -1}}
    tags = numpy.array([[TAG_NAMES.index(name) for name in ("NOUN", tag, "PRON")]])
    tree = {"tags": tags, "parents": numpy.array([[1, 1, 1]]), "relations": 0 * tags}
    [frame] = decode("Lena sold it", {"sell.01": 1}, pairs, settings, **tree).frames
    assert frame.arguments == spans(expected)


def test_the_answer_explains_itself_and_leaves_out_what_is_unknown():
    pairs = {(0, 1): {"ARG0": 1}, (2, 3): {"ARGM-TMP": 1}}
    [known] = to_answer(decode("Lena sold today", {"sell.01": 1}, pairs))["verbs"]
    assert (known["lemma"], known["pos"]) == ("sell", "verb") and "commerce" in known["gloss"]
    explained = [(a["meaning"], a.get("verbnet")) for a in known["arguments"]]
    assert explained == [("Seller", "agent"), ("time", None)]
    assert known["arguments"][0]["score"] == pytest.approx(numpy.e / (1 + numpy.e), abs=1e-4)
    [unknown] = to_answer(decode("Lena gamified today", {}, pairs))["verbs"]
    assert unknown["sense"] == "gamify.01"
    assert "gloss" not in unknown and "meaning" not in unknown["arguments"][0]


@pytest.mark.parametrize(("bonus", "roleset"), [(0.5, "run.01"), (1.5, "run.02")])
def test_a_roleset_that_training_lacks_gets_its_bonus(bonus, roleset):
    settings = replace(SETTINGS, lexicon=["ran run.01"], unseen_roleset_bonus=bonus)
    found = decode("Lena ran", {"run.01": 1, "run.02": 0}, {(0, 1): {"ARG0": 1}}, settings)
    assert found.frames[0].roleset == roleset


@pytest.mark.parametrize(
    ("word", "roleset"),
    [
        ("recieved", "receive.01"),
        ("borowed", "borrow.01"),
        ("delivvered", "deliver.01"),
        ("vlogged", "vlog.01"),
        ("unfriended", "unfriend.01"),
    ],
)
def test_a_typing_slip_gets_its_words_roleset_and_a_new_word_its_own(word, roleset):
    assert decode(f"Lena {word}", {}, {(0, 1): {"ARG0": 1}}).frames[0].roleset == roleset
