"""The span graph's parts, as a config names them and as a project adds to them."""

import json
import math
import shutil
from dataclasses import replace
from itertools import combinations, product

import pytest
import torch
from allennlp.common import Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader
from allennlp.data.fields import TensorField
from allennlp.models import Model

import lsgn_srl
from lsgn_srl import SrlError
from lsgn_srl.labelling import stretches
from lsgn_srl.parts import Annotations, Column, CorpusReader, Head, PairScorer, SpanGraph
from lsgn_srl.plugin.dataset_readers import casual
from lsgn_srl.plugin.dataset_readers.annotations import ClaimAnnotations
from lsgn_srl.plugin.dataset_readers.example_field import example_of
from lsgn_srl.plugin.models.span_graph.migration import in_parts
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading
from tests import tiny
from tests.plugin.models.test_span_graph_losses import EXAMPLES, Untrained, spans_of
from tests.support import (
    CLAIMS,
    EXPORT_4,
    GOLD,
    REQUESTS,
    frame,
    json_lines,
    sentence,
    without_scores,
    write_json_lines,
)

FLAT = {
    **{"extra_beam_slots": 2, "gold_in_beams": True, "particles": True, "null_score": 0.2},
    **{"unary_loss_weight": 1, "syntax_loss_weight": 0.3, "cheap_dropout": True},
    **{"distance_features": True, "pair_product": True, "propbank": True, "predict_senses": True},
    **{"proposals_per_word": 2, "second_pass_spans": 3, "unseen_roleset_bonus": 1},
    **{"head_loss_weight": 0.3, "happened_loss_weight": 4, "name_loss_weight": 2},
    **{"imitation_loss_weight": 16, "teacher_dim": 5},
}
PARTS = {
    "beams": {"extra_slots": 2, "keep_gold": True, "particles": True},
    "decoding": {"null_score": 0.2},
    "losses": [
        {"type": "pairs"},
        {"type": "unary", "weight": 1},
        {"type": "syntax", "weight": 0.3},
    ],
    "arithmetic": {"cheap_dropout": True},
    "pairs": {"distance": True, "product": True},
    "senses": {"type": "propbank", "unseen_bonus": 1},
    "proposer": {"type": "rotary", "per_word": 2},
    "second_pass": {"type": "attention", "spans": 3},
    "heads": {
        "trees": {"type": "trees", "joint": False, "weight": 0.3},
        "happened": {"type": "happened", "weight": 4},
        "names": {"type": "names", "weight": 2},
        "imitation": {"type": "imitation", "weight": 16, "teacher_dim": 5},
    },
}


def test_a_released_config_and_its_twin_in_parts_give_the_same_losses():
    def training_losses(settings):
        graph = Untrained(**settings)
        optimizer, losses = torch.optim.SGD(graph.model.train().parameters(), 0.001), []
        for _ in range(3):
            optimizer.zero_grad()
            losses.append(graph.loss())
            losses[-1].backward()
            optimizer.step()
        return [loss.item() for loss in losses]

    assert in_parts(FLAT) == PARTS == in_parts(PARTS)
    assert training_losses(FLAT) == training_losses(PARTS)


def test_a_flat_setting_changes_a_config_in_parts():
    off = {"name_loss_weight": 0, "unary_loss_weight": 0, "propbank": False, "second_pass_spans": 0}
    found = in_parts(PARTS | off | {"null_score": 1})
    assert "names" not in found["heads"] and "second_pass" not in found
    assert [loss["type"] for loss in found["losses"]] == ["pairs", "syntax"]
    assert (found["senses"], found["decoding"]) == ({"type": "learned"}, {"null_score": 1})


def test_an_initializer_finds_the_weights_of_a_released_archive(tmp_path):
    state = Untrained().model.state_dict()
    old = {k.replace("pairs.", "scorer.").replace("features.", ""): v + 1 for k, v in state.items()}
    torch.save(old, tmp_path / "old.th")
    weights = {"type": "pretrained", "weights_file_path": str(tmp_path / "old.th")}
    started = Untrained(initializer={"regexes": [[".*", weights]]}).model
    assert started.pairs.pair_predicate.weight.mean() > 0.9


@pytest.mark.parametrize("nested", ["", "ARG1:2-3"])
def test_the_semi_markov_loss_against_enumeration(nested):
    gold = sentence("Ida sold the boat", frame(1, f"ARG0:0-1 ARG1:2-4 {nested}"))
    graph = Untrained(losses=[{"type": "semi_markov"}], arguments_per_word=9, predicates_per_word=1)
    scores, targets = graph.parts([Example(gold, labelled=True), EXAMPLES[0]])
    alone, expected = graph.score([Example(gold, labelled=True)]), 0
    roles, beam = graph.model.roles, spans_of(alone.scores.pairs.spans, alone.scores.arguments.mask)
    for slot, predicate in enumerate(alone.scores.predicates.indices[0].tolist()):
        table = alone.scores.role_scores[0][0, slot].tolist()
        own = {span: table[at] for at, span in beam if not span[0] <= predicate < span[1]}
        total = 0
        for chosen in (one for size in range(4) for one in combinations(sorted(own), size)):
            if all(a[1] <= b[0] for a, b in zip(chosen, chosen[1:], strict=False)):
                total += sum(math.exp(sum(each)) for each in product(*(own[s] for s in chosen)))
        expected += math.log(total)
        if predicate == 1:
            expected -= own[0, 1][roles.index("ARG0")] + own[2, 4][roles.index("ARG1")]
    loss = graph.model.losses[0]
    assert loss(alone.scores, alone.targets).item() == pytest.approx(expected, rel=1e-4)
    beside = loss(scores, targets) - loss(*graph.parts(EXAMPLES[:1]))
    assert beside.item() == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    "part",
    [{"pairs": {"type": "biaffine"}}, {"losses": [{"type": "semi_markov"}, {"type": "unary"}]}],
)
def test_the_new_parts_learn(part, tmp_path):
    config = tiny.read_config("span_graph/tiny")
    config["model"] |= part
    tiny.train(config, tmp_path)
    metrics = json.loads((tmp_path / "metrics.json").read_text())
    assert metrics["best_validation_f1-measure-overall"] > 0.8


@Head.register("test_owner")
class OwnerHead(Head):
    columns = [Column.pointer("owner"), Column.probability("worth")]

    def forward(self, words):
        return {
            "owner": words.context @ words.context.transpose(1, 2),
            "worth": words.context[..., 0],
        }


def test_a_pointer_follows_its_word_into_a_copy_and_out_of_a_stretch():
    whole = replace(sentence("The girl sold the boat .", frame(2, "ARG0:0-2 ARG1:3-5")))
    whole = replace(whole, columns={"owner": [None, "_", 0, None, 1, None]})
    copy = casual.headline(whole, capitals=False, articles=False)
    assert copy.words == ("girl", "sold", "boat")
    assert OwnerHead().gold(copy) == {"owner": ["_", "_", 0]}

    owner, cut = OwnerHead.columns[0], stretches.cut(Example(sentence("a " * 30)), 8)
    parts = [Reading((), columns={owner: [None, *range(len(s.example) - 1)]}) for s in cut]
    assert stretches.join(cut, parts).columns[owner] == [None, *range(29)]


@pytest.mark.parametrize("cells", [{"owner": [7, 0]}, {"owner": ["Ida", 0]}, {"worth": [0, 2]}])
def test_a_cell_of_the_wrong_kind_is_refused_with_its_line(cells, tmp_path):
    path = write_json_lines(tmp_path / "mine.jsonl", [{"words": ["Ida", "left"], **cells}])
    *_, last = CorpusReader(annotations=[Annotations(path)]).read(GOLD)
    with pytest.raises(SrlError, match=r'mine.jsonl:1: a cell of "(owner|worth)"'):
        OwnerHead().targets([example_of(last).sentence], torch.device("cpu"))


@pytest.mark.parametrize("heads", [{"pairs": "names"}, {"one": "names", "two": "names"}])
def test_a_taken_key_or_column_is_refused(heads):
    with pytest.raises(ConfigurationError, match="cannot have the key|a taken name"):
        Untrained(heads={key: {"type": kind} for key, kind in heads.items()})


def test_the_loss_of_claims_and_what_an_unframed_sentence_leaves_alone():
    graph, expected = Untrained(heads={"claims": {"type": "claims"}}), 0
    read = map(example_of, CorpusReader(annotations=[ClaimAnnotations(CLAIMS)]).read(GOLD))
    examples = [example for example in read if example.sentence.columns]
    stances = ["happened", "denied", "intended", "possible", "asked", None]
    for example in examples:
        scores = graph.score([example]).scores.columns
        for name, cells in example.sentence.columns.items():
            for word, cell in ((w, cell) for w, cell in enumerate(cells) if cell != "_"):
                label = stances.index(cell) if name == "stance" else word if cell is None else cell
                expected -= scores[name][0, word].log_softmax(0)[label]
    torch.testing.assert_close(graph.model.claims.loss(*graph.parts(examples)), expected)
    assert examples[-1].sentence.columns["doer"] == ["_", 0, "_", "_", 2, "_"]
    assert graph.model.losses[0](*graph.parts(examples[-1:])) == 0


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_export_format_4_still_opens_and_answers_alike(cli, backend):
    expected = json_lines(EXPORT_4.with_name("span_graph.jsonl").read_text("utf-8"))
    found = json_lines(cli("label", REQUESTS, "--model", EXPORT_4, "--backend", backend).out)
    for answer in rated_frames(found) + rated_frames(expected):
        answer["happened"] = round(answer["happened"], 1)
    assert without_scores(found) == without_scores(expected)


def rated_frames(answers):
    sentences = [one for answer in answers for one in answer.get("sentences", [answer])]
    return [verb for one in sentences for verb in one.get("verbs", ()) if "happened" in verb]


@Model.register("test_own_score")
class OwnScore(SpanGraph):
    def score(self, tokens, examples, **fields):
        scored = super().score(tokens, examples, **fields)
        scored.scores.role_scores[-1].sub_(fields.get("penalty", torch.tensor(99.0)).max())
        return scored


@Model.register("test_own_read")
class OwnRead(SpanGraph):
    def read(self, scored, examples):
        return [Reading(()) for _ in examples]


@Model.register("test_own_decode")
class OwnDecode(SpanGraph):
    def decode(self, scored, examples):
        return [
            tuple(replace(f, arguments=()) for f in fs) for fs in super().decode(scored, examples)
        ]


@Model.register("test_own_tensors")
class OwnTensors(SpanGraph):
    def score_tensors(self, tokens, inputs, forced=None):
        scores = super().score_tensors(tokens, inputs, forced)
        return scores._replace(role_scores=[scores.role_scores[-1] - 99])


@PairScorer.register("test_branching")
class Branching(PairScorer.by_name("mlp")):
    def forward(self, pairs):
        return super().forward(pairs) + (1 if pairs.spans.last.max() > 30 else 0)


@DatasetReader.register("test_own_field")
class OwnField(CorpusReader):
    def text_to_instance(self, example):
        instance = super().text_to_instance(example)
        instance.add_field("penalty", TensorField(torch.tensor(0.0)))
        return instance


@pytest.fixture
def variant(cli, tmp_path):
    """The fixture's weights under a changed config."""

    def make(model, reader="lsgn_corpus"):
        cli("bundle", EXPORT_4, "-o", tmp_path / "plain.tar.gz")
        folder = tmp_path / "variant"
        shutil.unpack_archive(tmp_path / "plain.tar.gz", folder)
        config = json.loads((folder / "config.json").read_text())
        for key, value in model.items():
            config["model"][key] = (
                config["model"][key] | value if isinstance(value, dict) else value
            )
        config["validation_dataset_reader"]["type"] = reader
        (folder / "config.json").write_text(json.dumps(config))
        return folder

    return make


def arguments_of(model, **settings):
    [found] = lsgn_srl.load(model, **settings)("Lena sold the boat.")
    return [argument for one in found.frames for argument in one.arguments]


@pytest.mark.parametrize("method", ["score", "read", "decode"])
def test_an_override_is_run_by_torch_and_refused_by_export(variant, refusal, method, tmp_path):
    model = variant({"type": f"test_own_{method}"})
    assert arguments_of(EXPORT_4) and not arguments_of(model)
    assert f"overrides `{method}`" in refusal("export", model, "-o", tmp_path / "out")


def test_a_change_to_the_tensors_is_exported_and_takes_a_constraint(variant, cli, tmp_path):
    model = variant({"type": "test_own_tensors"})
    cli("export", model, "-o", tmp_path / "out")
    assert not arguments_of(model) and not arguments_of(tmp_path / "out", backend="onnx")
    cli("label", REQUESTS, "--model", model, "--constraint", "unique_core_roles")


def test_a_branch_that_only_a_long_sentence_takes_is_refused(variant, refusal, tmp_path):
    model = variant({"pairs": {"type": "test_branching"}})
    assert "'pair_scores' differs" in refusal("export", model, "-o", tmp_path / "out")


def test_a_readers_own_field_reaches_the_model(variant, refusal, tmp_path):
    model = variant({"type": "test_own_score"}, reader="test_own_field")
    assert arguments_of(model) == arguments_of(EXPORT_4)
    assert "its reader" in refusal("export", model, "-o", tmp_path / "out")


def test_a_released_readers_settings_become_annotations():
    reader = DatasetReader.from_params(Params({"type": "lsgn_corpus", "trees": "a", "names": "b"}))
    assert [one.path for one in reader.annotations] == ["a", "b"]
