import json
import shutil
from dataclasses import replace

import pytest
import torch
from allennlp.common import Params
from allennlp.models import Model

from lsgn_srl import formats
from lsgn_srl.plugin.archives.loading import load_archive
from lsgn_srl.plugin.models.span_graph.tensors import Pairs
from lsgn_srl.structures import bio
from lsgn_srl.structures.example import Example
from tests import tiny
from tests.support import ARCHIVES, DETECTOR, ENSEMBLE, GOLD, SPAN_GRAPH, TAGGER, frame, sentence

CORPUS = list(formats.read(GOLD))
EXAMPLES = [Example(item, labelled=True) for item in CORPUS]
TRAINABLE = [SPAN_GRAPH, TAGGER, DETECTOR]


def scores(model, reader, examples):
    return model.score(reader.batch(examples, model.vocab).get("tokens", {}), examples)


def paper_span_graph(**settings):
    trained, reader, config = load_archive(SPAN_GRAPH)
    kept = {key: config["model"][key] for key in ("type", "text_field_embedder", "encoder")}
    torch.manual_seed(0)
    return Model.from_params(vocab=trained.vocab, params=Params(kept | settings)).eval(), reader


@pytest.mark.parametrize("gold_predicates", [False, True])
def test_the_span_graphs_beams_and_loss(gold_predicates):
    """Equations 1 to 4, over each sentence alone, against one padded batch."""
    model, reader = paper_span_graph(gold_predicates=gold_predicates)
    expected = 0
    for example in EXAMPLES:
        length, frames = len(example), example.sentence.frames
        mask = torch.ones(1, length).bool()
        tokens = model.encode(reader.batch([example], model.vocab)["tokens"], mask)
        ends, [spans] = model.scorer.score_narrow_spans(tokens, 30)
        [words] = model.scorer.score_predicates(tokens)
        arguments = model.scorer.as_arguments(tokens, ends)
        [pairs] = model.pairs(Pairs(tokens.context, arguments, torch.arange(length)[None], ends))
        gold = {(f.predicate, a.start, a.end - 1): a.role for f in frames for a in f.arguments}
        predicates = words.topk(max(1, int(0.4 * length)))[1].tolist()
        for p in example.sentence.predicates if gold_predicates else predicates:
            for a in spans[:, 0].topk(int(0.8 * length))[1]:
                phi = torch.cat([torch.zeros(1), words[p] + spans[a, 0] + pairs[p, a]])
                role = gold.get((p, int(ends.first[0, a]), int(ends.last[0, a])))
                expected -= phi.log_softmax(0)[[None, *model.roles].index(role)]
    per_word = model(**reader.batch(EXAMPLES, model.vocab))["loss"]
    torch.testing.assert_close(per_word, expected / sum(map(len, EXAMPLES)))


def test_format_1_gives_its_recorded_loss_and_scores(archive):
    recorded = json.loads((ARCHIVES.parent / "format_1_scores.json").read_text())
    expected = recorded[archive.name.removesuffix(".tar.gz")]
    model, reader, _ = load_archive(archive)
    with torch.no_grad():
        output = model(**reader.batch(EXAMPLES, model.vocab))
        if archive == SPAN_GRAPH:  # It was recorded as a sum.
            output["loss"] *= sum(map(len, EXAMPLES))
    assert output.get("loss") == pytest.approx(expected["loss"], abs=1e-4)
    frames = [frame for answer in output["answer"] for frame in answer.sentence.frames]
    for found, (predicate, roleset, score, arguments) in zip(
        frames, expected["frames"], strict=True
    ):
        assert (found.predicate, found.roleset) == (predicate, roleset)
        assert [[a.role, a.start, a.end] for a in found.arguments] == [a[:3] for a in arguments]
        wanted = [score, *(argument[3] for argument in arguments)]
        assert [found.score, *(a.score for a in found.arguments)] == pytest.approx(wanted, abs=1e-5)


def test_unique_core_roles_in_the_span_graph():
    def repeats(unique):
        model, reader = paper_span_graph(unique_core_roles=unique, null_score=-5)
        model.pairs.pair_mlp[-1].bias.data[model.roles.index("ARG0")] = 9
        frames = model.decode(scores(model, reader, EXAMPLES), EXAMPLES)
        return max([a.role for a in f.arguments].count("ARG0") for fs in frames for f in fs)

    assert repeats(True) == 1 < repeats(False)


def test_the_taggers_loss_is_summed_over_tokens_and_averaged_over_predicates():
    model, reader, _ = load_archive(TAGGER)
    model.senses = None
    losses = []
    for item in CORPUS:
        for gold in item.frames:
            example = Example(replace(item, frames=(gold,)))
            [rows] = scores(model, reader, [example]).log_probabilities
            tags = [model.decoder.tags.index(tag) for tag in bio.to_tags(gold, len(item))]
            losses.append(-rows[range(len(item)), tags].sum())
    found = model(**reader.batch(EXAMPLES, model.vocab))["loss"]
    torch.testing.assert_close(found, torch.stack(losses).mean())


def test_the_ensemble_is_the_mean_of_its_members_log_probabilities():
    model, reader, _ = load_archive(ENSEMBLE)
    one, two = (member(EXAMPLES).log_probabilities for member in model.members.values())
    assert not torch.allclose(one, two)
    torch.testing.assert_close(scores(model, reader, EXAMPLES).log_probabilities, (one + two) / 2)


def test_an_ensemble_matches_its_members_labels_by_name(cli, tmp_path):
    """The second member is the first with its roles in another order, so the two must agree."""
    model, reader, _ = load_archive(TAGGER)
    shutil.unpack_archive(TAGGER, tmp_path / "other")
    listing = tmp_path / "other" / "vocabulary" / "role_labels.txt"
    listing.write_text("".join(reversed(listing.read_text().splitlines(keepends=True))))
    tags = load_archive(tmp_path / "other").model.decoder.tags
    assert tags != model.decoder.tags
    order = [model.decoder.tags.index(tag) for tag in tags]
    state = {
        key: value[order] if value.shape[:1] == (len(tags),) else value
        for key, value in model.state_dict().items()
    }
    torch.save(state, tmp_path / "other" / "weights.th")
    cli("bundle", TAGGER, tmp_path / "other", "-o", tmp_path / "both")
    together = scores(*load_archive(tmp_path / "both")[:2], EXAMPLES).log_probabilities
    torch.testing.assert_close(together, scores(model, reader, EXAMPLES).log_probabilities)


@pytest.mark.parametrize("path", TRAINABLE)
@pytest.mark.parametrize("examples", [EXAMPLES, EXAMPLES[2:3]], ids=["all", "no predicates"])
@pytest.mark.parametrize("autocast", [False, True])
def test_every_parameter_gets_a_finite_gradient(path, examples, autocast):
    """Distributed training needs this even of a batch without predicates."""
    model, reader, _ = load_archive(path)
    with torch.autocast("cpu", torch.bfloat16, enabled=autocast):
        loss = model.train()(**reader.batch(examples, model.vocab))["loss"]
    loss.backward()
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())


def test_evaluate_and_score_agree_and_an_unknown_role_is_missed(cli, archive, tmp_path):
    extra = sentence("Lena sold the boat .", frame(1, "ARG0:0-1 ARGM-NEW:2-4"))
    gold, metrics, output = tmp_path / "gold", tmp_path / "metrics", tmp_path / "output"
    formats.write([*CORPUS, extra], gold, "propbank")
    cli("evaluate", archive, gold, "--output-file", metrics)
    cli("label", gold, "--model", archive, "-o", output)
    scored = json.loads(cli("score", gold, output, "--json").out)
    assert json.loads(metrics.read_text())["f1-measure-overall"] == scored["overall"]["f1"]
    assert scored["labels"]["ARGM-NEW"]["missed"] == 1
    assert scored["predicates" if archive == DETECTOR else "overall"]["f1"] > 0.9


def test_another_language(cli, encoder, tmp_path):
    data = tmp_path / "daten"
    data.write_text("1 Jürgen schläft z.B. hier ||| B-A0 B-V O B-AM-LOC\n", encoding="utf-8")
    variables = {"SRL_TRAIN": data, "SRL_DEV": data, "SRL_ENCODER": encoder, "SRL_LANGUAGE": "de"}
    config = tiny.read_config("span_graph/any_language", **variables)
    assert config["dataset_reader"]["token_indexers"]["pieces"]["model_name"] == str(encoder)
    archive = tiny.train(tiny.shrink(config, encoder), tmp_path / "run")
    (tmp_path / "text").write_text("Jürgen schläft ggf. hier.", encoding="utf-8")
    answer = json.loads(cli("label", tmp_path / "text", "--model", archive).out)
    assert answer["words"] == ["Jürgen", "schläft", "ggf.", "hier", "."]
