"""The span graph's losses beyond the paper, each against a loop over one sentence at a time."""

from dataclasses import replace

import numpy
import pytest
import torch
from allennlp.common import Params
from allennlp.models import Model
from torch.nn.functional import logsigmoid

from lsgn_srl import Argument, Frame, SrlError, formats
from lsgn_srl.plugin.archives.loading import load_archive
from lsgn_srl.plugin.models.span_graph.senses import SenseChooser
from lsgn_srl.structures import pairs, trees, vectors
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.syntax import WORD_CLASSES, constituents, word_class
from tests.support import GOLD, SPAN_GRAPH, frame, sentence

EXAMPLES = [Example(item, labelled=True) for item in formats.read(GOLD)]
PROPBANK_PARTS = {
    "senses": {"type": "propbank"},
    "beams": {"particles": True},
    "proposer": {"type": "rotary", "per_word": 2},
    "second_pass": {"type": "attention", "spans": 3},
}


class Untrained:
    def __init__(self, **settings):
        trained, self.reader, config = load_archive(SPAN_GRAPH)
        kept = {key: config["model"][key] for key in ("type", "text_field_embedder", "encoder")}
        torch.manual_seed(0)
        self.model = Model.from_params(
            vocab=trained.vocab, params=Params(kept | settings).duplicate()
        ).eval()
        for parameter in self.model.parameters():  # Some start at zero, which would hide a fault.
            parameter.data += 0.05 * torch.randn_like(parameter)

    def score(self, examples):
        return self.model.score(self.reader.batch(examples, self.model.vocab)["tokens"], examples)

    def parts(self, examples):
        """What a loss is given."""
        scored = self.score(examples)
        return scored.scores, scored.targets

    def loss(self):
        return self.model.loss(self.score(EXAMPLES), EXAMPLES)

    def alone(self):
        return ((example.sentence, self.score([example]).scores) for example in EXAMPLES)


def binary_entropy(logit, gold):
    return -logsigmoid(logit if gold else -logit)


def spans_of(spans, mask):
    pairs = zip(spans.first[0].tolist(), (spans.last[0] + 1).tolist(), strict=True)
    return [(slot, span) for slot, span in enumerate(pairs) if mask[0, slot]]


def test_the_unary_loss():
    graph, expected = Untrained(unary_loss_weight=0.7), 0
    for gold, scores in graph.alone():
        arguments = {a.span for f in gold.frames for a in f.arguments}
        for slot, span in spans_of(*scores.candidates[:2]):
            expected += binary_entropy(scores.candidates.scores[0, slot, 0], span in arguments)
        for index, logit in enumerate(scores.predicate_scores[0]):
            expected += binary_entropy(logit, index in gold.predicates)
    torch.testing.assert_close(graph.loss(), Untrained().loss() + 0.7 * expected)


@pytest.mark.parametrize("settings", [{}, PROPBANK_PARTS])
def test_the_syntax_loss(settings):
    graph, expected = Untrained(syntax_loss_weight=0.3, **settings), 0
    for gold, scores in graph.alone():
        tree = constituents(gold)
        for slot, span in spans_of(*scores.candidates[:2]):
            label = [None, *graph.model.losses[1].categories].index(tree.get(span))
            expected -= scores.candidates.scores[0, slot, 1:].log_softmax(0)[label]
        for last in range(len(gold)) if settings else ():
            for first in range(last + 1):
                logit = scores.candidates.proposal_scores[0, 1, first, last]
                expected += binary_entropy(logit, (first, last + 1) in tree)
    with_syntax = graph.loss()
    graph.model.losses[1].loss_weight = 0
    torch.testing.assert_close(with_syntax, graph.loss() + 0.3 * expected)
    unparsed = [Example(replace(e.sentence, layers={}), labelled=True) for e in EXAMPLES]
    assert graph.model.losses[1](*graph.parts(unparsed)) == 0


def test_the_loss_of_learned_senses():
    graph = Untrained(predict_senses=True)
    head, expected = graph.model.senses, 0
    head.lexicon.candidates = lambda word: list(range(len(head.lexicon.rolesets)))
    for gold, scores in graph.alone():
        for item in gold.frames:
            hidden = head.projection(scores.words.context[0, item.predicate])
            logits = head.rolesets[:, :-1] @ hidden + head.rolesets[:, -1]
            expected -= logits.log_softmax(0)[head.lexicon.rolesets.index(item.roleset)]
    with_senses = graph.loss()
    graph.model.senses = SenseChooser()
    torch.testing.assert_close(with_senses, graph.loss() + expected)


def test_the_losses_of_proposals_particles_rolesets_and_both_passes():
    graph, expected = Untrained(**PROPBANK_PARTS), 0
    for gold, scores in graph.alone():
        frames = {f.predicate: f for f in gold.frames}
        edges = {(f.predicate, a.span): a.role for f in gold.frames for a in f.arguments}
        for f in gold.frames:  # The fixture's particles are single words.
            others = {i for piece in f.verb for i in range(*piece.span)} - {f.predicate}
            edges |= {(f.predicate, (i, i + 1)): "C-V" for i in others}
        for last in range(len(gold)):
            for first in range(last + 1):
                is_argument = any(span == (first, last + 1) for _, span in edges)
                expected += (
                    binary_entropy(
                        scores.candidates.proposal_scores[0, 0, first, last], is_argument
                    )
                    / 2
                )
        for slot, index in enumerate(scores.predicates.indices[0].tolist()):
            for column, span in spans_of(scores.pairs.spans, scores.arguments.mask):
                label = [None, *graph.model.roles].index(edges.get((index, span)))
                for found in scores.role_scores:
                    logits = torch.cat([torch.zeros(1), found[0, slot, column]])
                    expected -= logits.log_softmax(0)[label] / 2
            if index in frames:  # These losses have a weight of 2, shared by the two passes.
                names = graph.model.settings.senses.names(gold.words, index)
                for found in scores.senses.passes:
                    logits = found[0, slot, : len(names)]
                    expected -= logits.log_softmax(0)[names.index(frames[index].roleset)]
                label = WORD_CLASSES.index(word_class(gold, index))
                expected -= 2 * scores.senses.word_classes[0, slot].log_softmax(0)[label]
    torch.testing.assert_close(graph.loss(), expected)


def taught(example, rows):
    layers = {**example.sentence.layers, vectors.LAYER: vectors.to_cells(rows)}
    return replace(example, sentence=replace(example.sentence, layers=layers))


def test_the_imitation_loss_covers_only_taught_words():
    graph, chance = Untrained(imitation_loss_weight=3, teacher_dim=5), numpy.random.default_rng(0)
    examples, rows, guesses = list(EXAMPLES), [], []
    for index in 1, 4:
        rows.append(chance.integers(-127, 128, (len(examples[index]), 5)))
        rows[-1][:, index] = 127  # Such rows lose nothing to rounding.
        examples[index] = taught(examples[index], rows[-1] / 9)
        guesses.append(
            graph.model.imitation(graph.score([EXAMPLES[index]]).scores.words.context[0])
        )
    directions = numpy.array([row / numpy.linalg.norm(row) for row in numpy.concatenate(rows)])
    wanted = torch.tensor((directions - directions.mean(0)) / directions.std(0)).float()
    expected = graph.loss() + 3 * ((torch.cat(guesses) - wanted) ** 2).sum() / 5
    torch.testing.assert_close(graph.model.loss(graph.score(examples), examples), expected)


def test_a_teachers_probabilities_take_the_place_of_the_label():
    graph = Untrained(arguments_per_word=9, predicates_per_word=1)
    shares = {(2, 4): {"ARG1": 0.7, "ARG2": 0.2}, (0, 1): {"ARG0": 0.4}}
    cells = pairs.to_cells([pairs.Pair(1, *span, own) for span, own in shares.items()], 5)
    taught = replace(EXAMPLES[0].sentence, layers={pairs.LAYER: cells})
    scores, targets = graph.parts([Example(taught, labelled=True)])
    spans, expected = scores.pairs.spans, 0
    for slot, predicate in enumerate(scores.predicates.indices[0].tolist()):
        for place in scores.arguments.mask[0].nonzero()[:, 0]:
            span = int(spans.first[0, place]), int(spans.last[0, place]) + 1
            own = shares.get(span, {}) if predicate == 1 else {}
            wanted = torch.tensor(
                [1.0 - sum(own.values()), *(own.get(r, 0) for r in graph.model.roles)]
            )
            logits = torch.cat([torch.zeros(1), scores.role_scores[0][0, slot, place]])
            expected -= wanted @ logits.log_softmax(0)
    torch.testing.assert_close(graph.model.losses[0](scores, targets), expected)


def test_a_verb_without_a_frame_gives_no_loss():
    graph = Untrained(unary_loss_weight=1)
    layers = {trees.UNFRAMED: (trees.YES,) * 3}
    for known, has_loss in ({}, True), (layers, False):
        scored = graph.parts([Example(replace(sentence("Ida burnished it"), layers=known), True)])
        for loss in graph.model.losses:
            assert bool(loss(*scored) > 0) is has_loss


def test_a_teacher_of_another_size_is_refused():
    graph = Untrained(imitation_loss_weight=1, teacher_dim=5)
    examples = [taught(EXAMPLES[0], numpy.ones((len(EXAMPLES[0]), 10)))]
    with pytest.raises(SrlError, match=r"gold_conll:\d+.*teacher_dim, 5"):
        graph.model.loss(graph.score(examples), examples)


@pytest.mark.parametrize("settings", [{}, PROPBANK_PARTS])
def test_gold_is_forced_into_the_beams_in_training_only(settings):
    wide = Frame.bare(1, arguments=(Argument("ARG1", 2, 40),))
    gold = sentence("word " * 40, wide, frame(17, "ARG0:3-9 ARG1:20-21"))
    reachable = {(3, 9), (20, 21), *([(2, 40)] if settings else [])}
    sizes = {"arguments_per_word": 0.08, "predicates_per_word": 0.05}
    for forcing, training in (True, True), (True, False), (False, True):
        graph = Untrained(gold_in_beams=forcing, **sizes, **settings)
        graph.model.train(training)
        scores = graph.score([Example(gold, labelled=True)]).scores
        kept = {span for _, span in spans_of(scores.pairs.spans, scores.arguments.mask)}
        assert (reachable <= kept) == (forcing and training)
        assert (set(scores.predicates.indices[0].tolist()) == {1, 17}) == (forcing and training)


@pytest.mark.parametrize("examples", [EXAMPLES, EXAMPLES[2:3]], ids=["all", "no predicates"])
@pytest.mark.parametrize("autocast", [False, True])
def test_all_parts_get_finite_gradients(examples, autocast):
    side_losses = {"unary_loss_weight": 1, "syntax_loss_weight": 1, "imitation_loss_weight": 1}
    graph = Untrained(cheap_dropout=True, **side_losses, **PROPBANK_PARTS)
    with torch.autocast("cpu", torch.bfloat16, enabled=autocast):
        graph.model.train()
        graph.model.loss(graph.score(examples), examples).backward()
    assert all(parameter.grad.isfinite().all() for parameter in graph.model.parameters())
