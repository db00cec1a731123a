"""The two options from users' files to answers, and what keeps long sentences cheap."""

import math
from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import lsgn_srl
from lsgn_srl import SrlError, formats
from lsgn_srl.labelling import stretches
from lsgn_srl.plugin.dataset_readers import casual
from lsgn_srl.plugin.dataset_readers.annotations import Bank, TreeAnnotations
from lsgn_srl.plugin.dataset_readers.readers import CorpusReader
from lsgn_srl.structures import trees
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading
from lsgn_srl.structures.syntax import constituents
from tests.plugin.models.test_span_graph_losses import Untrained
from tests.support import (
    EXPORT_2,
    GOLD,
    REQUESTS,
    TREES,
    frame,
    json_lines,
    sentence,
    without_scores,
)

JOINED = [*map(Bank(TreeAnnotations(TREES), "utf-8", "en").joined, formats.read(GOLD))]


def test_the_losses_cover_only_the_words_that_have_labels():
    graph = Untrained(head_loss_weight=1, happened_loss_weight=1)
    tree_loss = happened_loss = 0
    for gold in formats.read(TREES):
        scores = graph.score([Example(gold)]).scores
        parents, relations, tags = (
            scores.columns[name][0].log_softmax(1) for name in ("parents", "relations", "tags")
        )
        for word, cell in enumerate(gold.layers["parents"]):
            relation = gold.layers["relations"][word]
            relation = {"acl:relcl": "acl", "obl": "nmod", "compound:prt": "dep"}.get(
                relation, relation
            )
            tree_loss -= parents[word, int(cell) - 1 if cell != "0" else word]
            tree_loss -= relations[word, trees.RELATION_NAMES.index(relation)] / 2
            tree_loss -= tags[word, trees.TAG_NAMES.index(gold.layers["upos"][word])] / 2
        for word, chance in trees.chances(gold).items():
            guess = scores.columns["happened"][0, word].sigmoid()
            happened_loss -= chance * guess.log() + (1 - chance) * (1 - guess).log()
    scored = graph.parts([Example(item, labelled=True) for item in JOINED])
    assert 0 < sum("parents" in item.layers for item in JOINED) < len(JOINED)
    torch.testing.assert_close(graph.model.trees.loss(*scored), tree_loss)
    torch.testing.assert_close(graph.model.happened.loss(*scored), happened_loss)


def test_ratings_become_probabilities_and_an_auxiliary_shares_its_verbs():
    layers = {"ratings": ("_", "_", "-1.4", "0.5"), "parents": ("3", "3", "0", "3")}
    layers["relations"] = ("nsubj", "aux:pass", "root", "conj")
    rated = replace(sentence("It was sold ,"), layers=layers)
    assert trees.chances(rated) == {1: 0, 2: 0, 3: 0.75}


def test_a_bad_rating_and_trees_of_other_sentences_are_refused(tmp_path):
    (tmp_path / "t").write_text(TREES.read_text().replace("Happened=1", "Happened=yes", 1))
    with pytest.raises(SrlError, match=r"t:\d+: Happened must be a number"):
        list(CorpusReader(annotations=[TreeAnnotations(tmp_path / "t")]).read(GOLD))
    (tmp_path / "t").write_text("1\tHi\t_\tINTJ\t_\t_\t0\troot\t_\t_\n")
    with pytest.raises(SrlError, match="no sentence has the words"):
        list(CorpusReader(annotations=[TreeAnnotations(tmp_path / "t")]).read(GOLD))


@pytest.mark.parametrize(
    "parents", [[3, 3, 3, -1], [-1, 3, 3, -1], [2, 2, 3, 2]], ids=["one root", "two", "a cycle"]
)
def test_the_head_is_a_content_word(parents):
    tree = trees.WordTree(parents, [], ["ADP", "DET", "PUNCT", "PROPN"])
    assert trees.head_of(0, 4, tree) == 3 and trees.head_of(1, 2, tree) == 1


def test_a_headline_keeps_its_labels():
    copy = casual.headline(JOINED[0], capitals=True, articles=False)
    assert copy.words == ("LENA", "SOLD", "BOAT")
    assert copy.frames[0].arguments == frame(1, "ARG0:0-1 ARG1:2-3").arguments
    assert trees.parents_of(copy) == [1, -1, 1] and constituents(copy)[1, 3] == "VP"


@given(st.integers(1, 90), st.integers(4, 20))
def test_stretches_answer_for_each_word_once(length, longest):
    def read(words):
        frames = tuple(frame(i, f"ARG{word}:{i}-{i + 1}") for i, word in enumerate(words))
        return Reading(frames, trees.WordTree([*range(len(words))], [*words], [*words]))

    whole = sentence(" ".join(map(str, range(length))))
    cut = stretches.cut(Example(whole), longest)
    assert max(len(part.example) for part in cut) <= longest
    assert len(cut) <= math.ceil(2 * length / longest)
    assert stretches.join(cut, [read(part.example.sentence.words) for part in cut]) == read(
        whole.words
    )


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_export_format_2_still_opens_and_answers_alike(cli, backend):
    expected = json_lines(EXPORT_2.with_name("span_graph.jsonl").read_text("utf-8"))
    found = json_lines(cli("label", REQUESTS, "--model", EXPORT_2, "--backend", backend).out)
    assert without_scores(found) == without_scores(expected)


@pytest.mark.parametrize("precision", ["int8", "float32"])
def test_a_trained_model_gives_both(precision):
    labeller = lsgn_srl.load(EXPORT_2, precision=precision)
    [sold] = labeller.label_tokens(JOINED[0].words).to_json()["sentences"][0]["verbs"]
    assert [argument["head"] for argument in sold["arguments"]] == [0, 3] and sold["happened"] > 0.9
    [left] = labeller.label_tokens(JOINED[5].words)[0].frames
    assert left.happened == pytest.approx(0.1, abs=0.05)


def test_unlikely_predicates_are_skipped_unless_they_are_given():
    labeller = lsgn_srl.load(EXPORT_2)
    assert labeller.label_tokens(JOINED[0].words, [2])[0].predicates == (2,)
    assert labeller.label_tokens(JOINED[0].words * 60, [2, 297])[0].predicates == (2, 297)
