"""What a researcher takes from us: word vectors, raw scores, and explanations."""

import json

import numpy
import pytest
import torch
from allennlp.data import Batch, Instance, Token, Vocabulary
from allennlp.data.fields import TextField
from allennlp.interpret.saliency_interpreters import IntegratedGradient, SimpleGradient
from allennlp.predictors import Predictor

import lsgn_srl
from lsgn_srl import SrlError, bundled
from lsgn_srl.plugin.archives.loading import load_archive
from lsgn_srl.plugin.borrowed import BorrowedEmbedder, BorrowedIndexer
from lsgn_srl.plugin.modules.transfer import in_one_copy
from lsgn_srl.structures.example import Example
from tests.support import ENSEMBLE, EXPORT_2, GOLD, SPAN_GRAPH, TAGGER, sentence

WORDS = "Lena sold the boat .".split()
REQUEST = {"tokens": WORDS, "predicates": [1]}


def predictor_of(path, **settings):
    return Predictor.from_path(path, import_plugins=False, **settings)


def borrowed(model, sentences, **settings):
    indexers = {"own": BorrowedIndexer(str(model))}
    fields = (TextField([*map(Token, words)], indexers) for words in sentences)
    batch = Batch([Instance({"tokens": field}) for field in fields])
    batch.index_instances(Vocabulary())
    return BorrowedEmbedder(str(model), **settings)(**batch.as_tensor_dict()["tokens"]["own"])


@pytest.mark.parametrize("model", [SPAN_GRAPH, EXPORT_2, "fast"])
def test_borrowed_vectors_are_the_models_own(model):
    own, reader, _ = load_archive(model)
    tokens = reader.batch([Example(sentence(" ".join(WORDS)))], own.vocab)["tokens"]
    [expected] = own.encode(tokens, torch.ones(1, 5).bool()).context.detach()
    found = borrowed(model, [WORDS, WORDS * 3])
    assert not found.requires_grad
    numpy.testing.assert_allclose(found[0, :5], expected, atol=1e-4)


@pytest.mark.parametrize("model", [EXPORT_2, TAGGER, ENSEMBLE])
def test_any_archive_lends_vectors_that_can_be_trained(model):
    found = borrowed(model, [WORDS], trainable=True)
    assert found.requires_grad and found.shape[2] == BorrowedEmbedder(str(model)).get_output_dim()


def test_raw_scores_hold_the_answers_probabilities():
    answer = predictor_of(SPAN_GRAPH, raw_scores=True).predict_json({"tokens": WORDS})
    raw, [verb] = json.loads(json.dumps(answer["raw_scores"])), answer["verbs"]
    by_span = raw["role_probabilities"][raw["predicates"].index(1)]
    assert numpy.allclose(numpy.sum(by_span, axis=1), 1) and len(raw["word_vectors"]) == 5
    for argument in verb["arguments"]:
        found = by_span[raw["spans"].index([argument["start"], argument["end"]])]
        assert found[raw["roles"].index(argument["role"])] == pytest.approx(argument["score"], 1e-3)
    own = lsgn_srl.load(SPAN_GRAPH).raw_scores(WORDS)
    assert numpy.allclose(own["role_probabilities"], raw["role_probabilities"])
    assert lsgn_srl.load(TAGGER).raw_scores(WORDS, [1])["tag_probabilities"].shape[:2] == (1, 5)


@pytest.mark.parametrize("interpreter", [SimpleGradient, IntegratedGradient])
@pytest.mark.parametrize("model", [SPAN_GRAPH, TAGGER, bundled.ENGLISH])
def test_each_word_gets_a_share_of_a_chosen_argument(model, interpreter):
    explaining = interpreter(predictor_of(model))
    found = explaining.saliency_interpret_from_json(REQUEST | {"explain": {"role": "ARG1"}})
    [shares] = found.pop("instance_1").values()
    assert not found and len(shares) == 5 and sum(shares) == pytest.approx(1, abs=1e-3)
    with pytest.raises(SrlError, match="no argument"):
        explaining.saliency_interpret_from_json(REQUEST | {"explain": {"role": "ARG4"}})


@pytest.mark.parametrize("model", [SPAN_GRAPH, TAGGER, bundled.ENGLISH])
def test_a_gradient_agrees_with_a_finite_difference(model):
    predictor = predictor_of(model)
    # A fixture is so sure of its own sentences that their loss is lost in rounding.
    request = {"tokens": "Omar sold a rope to Ida".split(), "predicates": [1]}
    [*_, instance] = predictor.json_to_labeled_instances(request)
    gradient = torch.as_tensor(predictor.get_gradients([instance])[0]["grad_input_1"])
    direction, step = gradient / gradient.norm(), 1e-2

    def loss(distance):
        layer = predictor.get_interpretable_layer()
        with layer.register_forward_hook(lambda _, __, words: words + distance * direction):
            return float(predictor.get_gradients([instance])[1]["loss"])

    slope = (loss(step) - loss(-step)) / (2 * step)
    assert slope == pytest.approx(float(gradient.norm()), rel=0.05) and slope > 0


def test_score_reads_the_predictions_of_evaluate(cli, tmp_path):
    metrics = cli("evaluate", SPAN_GRAPH, GOLD, "--predictions-output-file", tmp_path / "out").out
    scored = json.loads(cli("score", GOLD, tmp_path / "out", "--json").out)
    assert scored["overall"]["f1"] == json.loads(metrics)["f1-measure-overall"] > 0.9


def test_one_copy_brings_every_tensor_back():
    tensors = {"a": torch.tensor([[3, -1]]), "b": torch.rand(2, 0), "c": torch.rand(3).half()}
    for name, array in in_one_copy(tensors).items():
        assert array.tolist() == tensors[name].tolist()
