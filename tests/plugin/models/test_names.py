"""Names, from a user's tags to an answer."""

import pytest
import torch
from allennlp.common import Params

import lsgn_srl
from lsgn_srl import SrlError
from lsgn_srl.formats.names import read_names
from lsgn_srl.plugin.dataset_readers.readers import CorpusReader
from lsgn_srl.structures.example import Example
from tests.plugin.models.test_span_graph_losses import Untrained
from tests.support import (
    EXPORT_3,
    GOLD,
    NAMES,
    REQUESTS,
    json_lines,
    sentence,
    without_scores,
    write_json_lines,
)

EXPECTED = [((0, 1, "person"),), ((0, 2, "person"), (3, 4, "place"), (5, 6, "organisation"))]


def test_tags_as_columns_and_as_json(tmp_path):
    found = list(read_names(NAMES, "utf-8"))
    assert [one.names for one in found] == EXPECTED
    tags = ["B-PERSON", "I-PERSON", "O", "B-GPE", "B-MISC", "I-ORG"]
    path = write_json_lines(tmp_path / "n.jsonl", [{"words": found[1].words, "names": tags}])
    assert [one.names for one in read_names(path, "utf-8")] == EXPECTED[1:]
    write_json_lines(path, [{"words": ["Ida"], "names": []}])
    with pytest.raises(SrlError, match='n.jsonl:1: 1 "words" but 0 "names"'):
        list(read_names(path, "utf-8"))


def test_tags_join_the_sentence_that_has_their_words():
    reader = CorpusReader.from_params(Params({"names": str(NAMES)}))
    read = [one["examples"].metadata.sentence for one in reader.read(GOLD)]
    assert [one.names for one in read] == [EXPECTED[0], *[None] * 7, EXPECTED[1]]
    assert read[0].frames and not read[-1].frames


def test_the_loss_covers_only_sentences_that_have_tags():
    _, tagged = read_names(NAMES, "utf-8")
    examples = [Example(tagged, labelled=True), Example(sentence("Ida left"), labelled=True)]
    graph = Untrained(name_loss_weight=1)
    scores, targets = graph.parts(examples)
    expected = -scores.columns["names"][0].log_softmax(1)[range(6), [1, 2, 0, 5, 0, 3]].sum()
    torch.testing.assert_close(graph.model.names.loss(scores, targets), expected)


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_export_format_3_opens_and_gives_its_names(cli, backend):
    expected = json_lines(EXPORT_3.with_name("span_graph.jsonl").read_text("utf-8"))
    found = json_lines(cli("label", REQUESTS, "--model", EXPORT_3, "--backend", backend).out)
    assert without_scores(found) == without_scores(expected)
    words = "Omar Haddad left Oslo for Norvale".split()
    [answer] = lsgn_srl.load(EXPORT_3, backend=backend).label_tokens(words).to_json()["sentences"]
    assert [tuple(name.values()) for name in answer["names"]] == [*EXPECTED[1]]
