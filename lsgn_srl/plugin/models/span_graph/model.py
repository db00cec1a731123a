"""The span graph as an AllenNLP model: its settings, and the parts that they switch on."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

import torch
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn

from lsgn_srl.decoding.senses import PropBankSenses
from lsgn_srl.decoding.span_graph.decoder import VECTORS, decode_graph
from lsgn_srl.decoding.span_graph.inputs import GraphSettings, graph_inputs
from lsgn_srl.language.english import features
from lsgn_srl.plugin.dataset_readers.example_field import CATEGORIES, ROLES, SENSES
from lsgn_srl.plugin.models.base import Frames, SrlModel, index_columns, labels_of
from lsgn_srl.plugin.models.span_graph import explaining, losses
from lsgn_srl.plugin.models.span_graph.network import (
    Forced,
    GraphInputs,
    GraphScores,
    Network,
    summarise,
)
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.modules import roleset_head
from lsgn_srl.plugin.modules.cheap_dropout import use_cheap_dropout
from lsgn_srl.plugin.modules.int8 import track_input_ranges
from lsgn_srl.plugin.modules.name_tagger import NameTagger
from lsgn_srl.plugin.modules.roleset_head import RolesetHead
from lsgn_srl.plugin.modules.second_pass import SecondPass
from lsgn_srl.plugin.modules.sense_head import SenseHead
from lsgn_srl.plugin.modules.span_proposer import SpanProposer
from lsgn_srl.plugin.modules.span_scorer import SpanScorer, Tokens
from lsgn_srl.plugin.modules.transfer import on_device, on_host
from lsgn_srl.plugin.modules.tree_scorer import TreeScorer
from lsgn_srl.structures import roles
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading

_PROPOSAL_LOSS_WEIGHT = 0.5
# A predicate has one roleset and several roles, whose loss would otherwise drown it.
_ROLESET_LOSS_WEIGHT = 2.0
_HAPPENED_DIM = 64


class Scored(NamedTuple):
    scores: GraphScores
    targets: GraphTargets | None


@Model.register("lsgn_span_graph")
class SpanGraph(SrlModel[Scored]):
    """The defaults are the paper's.

    Args:
        encoder_inputs: The token embedders that the encoder reads; by default all.
        head_inputs: Those that a span's soft head averages; by default all.
        gold_predicates: Take the predicates as given, instead of finding them.
        max_span_width: The widest argument, unless ``proposals_per_word`` lifts the limit.
        arguments_per_word: The size of the beam of spans; ``predicates_per_word`` likewise.
        extra_beam_slots: Added to every beam, for the sake of short sentences.
        gold_in_beams: In training, keep gold predicates and spans whatever their scores.
        unary_loss_weight: Also train the unary scores directly. A predicate's score is then a
            probability, and predicates without arguments can be found.
        syntax_loss_weight: Also learn each span's category, from sentences that have a tree.
        distance_features: Tell the pair scorer how far a span lies from the predicate.
        pair_product: Let the predicate's vector scale the span's in the pair scorer.
        predict_senses: Name each predicate's roleset, among those of the training data.
        unique_core_roles: Give a predicate each core role at most once.
        null_score: What a role must score to be kept. Higher favours precision.
        proposals_per_word: Above 0, find arguments of any width: a cheap score over all spans
            proposes this many to the span scorer. It must exceed ``arguments_per_word``.
        particles: Find the rest of the verb, such as "up" in "gave up", as V or C-V.
        propbank: Choose among all of PropBank's English rolesets, let the choice inform the roles,
            and give each frame its word class, its gloss and the meanings of its roles.
        unseen_roleset_bonus: Added at prediction to the score of a roleset that training never
            saw as right, and so learned to underrate.
        second_pass_spans: Above 0, this many of a frame's best spans see each other.
        cheap_dropout: On a CPU, draw dropout's masks from random bytes, which is faster.
        imitation_loss_weight: Also learn to guess the word vectors that ``lsgn-srl teach`` saves,
            from sentences that have them. ``teacher_dim`` is their size.
        head_loss_weight: Above 0, give each argument its ``head``, and each frame its ``pos``.
            They are learned from the sentences that have a dependency tree and universal tags.
        happened_loss_weight: Above 0, give each verb its ``happened``, learned from the words
            that have a rating.
        fixed_scales: Learn the range of each large layer's input, for a faster int8 export.
        least_predicate_probability: At prediction, spend no work on a word that is less likely
            than this to be a predicate. It needs ``unary_loss_weight``.
        longest_stretch: Above 0, label a sentence of more words in overlapping stretches of this
            many, so that time and memory grow with its length and not with its square.
        name_loss_weight: Above 0, give each sentence its ``names``, learned from the sentences
            that have them.
        bare_verb_discount: Taken off ``null_score`` for the ARG0 and the ARG1 of a main verb that
            would get no argument at all. It needs ``head_loss_weight``.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Optional[Seq2SeqEncoder] = None,
        encoder_inputs: Optional[list[str]] = None,
        head_inputs: Optional[list[str]] = None,
        gold_predicates: bool = False,
        max_span_width: int = 30,
        width_dim: int = 20,
        hidden_dim: int = 150,
        mlp_depth: int = 2,
        lexical_dropout: float = 0.5,
        dropout: float = 0.2,
        arguments_per_word: float = 0.8,
        predicates_per_word: float = 0.4,
        extra_beam_slots: int = 0,
        gold_in_beams: bool = False,
        unary_loss_weight: float = 0.0,
        syntax_loss_weight: float = 0.0,
        distance_features: bool = False,
        pair_product: bool = False,
        predict_senses: bool = False,
        unique_core_roles: bool = False,
        null_score: float = 0.0,
        initializer: Optional[InitializerApplicator] = None,
        proposals_per_word: float = 0.0,
        particles: bool = False,
        propbank: bool = False,
        second_pass_spans: int = 0,
        cheap_dropout: bool = False,
        unseen_roleset_bonus: float = 0.0,
        imitation_loss_weight: float = 0.0,
        teacher_dim: int = 768,
        head_loss_weight: float = 0.0,
        happened_loss_weight: float = 0.0,
        fixed_scales: bool = False,
        least_predicate_probability: float = 0.0,
        longest_stretch: int = 0,
        name_loss_weight: float = 0.0,
        bare_verb_discount: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.needs_predicates, self.longest_stretch = gold_predicates, longest_stretch
        self.gold_in_beams = gold_in_beams
        self.unary_loss_weight, self.syntax_loss_weight = unary_loss_weight, syntax_loss_weight
        self.roles = [role for role in labels_of(vocab, ROLES) if not roles.is_verb(role)]
        if not self.roles:
            raise ConfigurationError("the training data has no arguments to learn from")
        if particles:  # It goes first, since fine-tuning appends roles.
            self.roles.insert(0, roles.PARTICLE)
        self.categories = labels_of(vocab, CATEGORIES) if syntax_loss_weight else []
        self.settings = GraphSettings(
            roles=self.roles,
            lexicon=labels_of(vocab, SENSES) if predict_senses or propbank else [],
            propbank=propbank,
            gold_predicates=gold_predicates,
            max_span_width=max_span_width,
            proposals_per_word=proposals_per_word,
            arguments_per_word=arguments_per_word,
            predicates_per_word=predicates_per_word,
            extra_beam_slots=extra_beam_slots,
            unique_core_roles=unique_core_roles,
            null_score=null_score,
            scores_predicates=bool(unary_loss_weight),
            unseen_roleset_bonus=unseen_roleset_bonus,
            trees=bool(head_loss_weight),
            least_predicate_probability=least_predicate_probability,
            longest_stretch=longest_stretch,
            names=bool(name_loss_weight),
            bare_verb_discount=bare_verb_discount,
        )
        self.gives_word_classes = self.settings.gives_word_classes

        self.text_field_embedder, self.encoder = text_field_embedder, encoder
        self.lexical_dropout = nn.Dropout(lexical_dropout)
        self.encoder_columns, context_dim = _columns(text_field_embedder, encoder_inputs)
        self._head_columns, head_dim = _columns(text_field_embedder, head_inputs)
        if encoder is not None:
            check_dimensions_match(
                context_dim, encoder.get_input_dim(), "the encoder's inputs", "its input size"
            )
            context_dim = encoder.get_output_dim()
        self.scorer = SpanScorer(
            context_dim=context_dim,
            head_dim=head_dim,
            num_roles=len(self.roles),
            max_width=max_span_width,
            width_dim=width_dim,
            hidden_dim=hidden_dim,
            depth=mlp_depth,
            dropout=dropout,
            score_predicates=not gold_predicates,
            distance_features=distance_features,
            pair_product=pair_product,
            span_classes=1 + len(self.categories) if self.categories else 0,
            role_slots=[features.slot_of(role) for role in self.roles] if propbank else (),
            slot_shape=(features.SLOTS, roleset_head.DIM),
        )
        self.senses: SenseHead | RolesetHead | None = None
        if isinstance(self.settings.senses, PropBankSenses):
            self.senses = RolesetHead(context_dim, self.settings.senses.trained_rolesets)
        elif predict_senses:
            self.senses = SenseHead(self.settings.lexicon, context_dim)
        self.proposer = SpanProposer(context_dim) if proposals_per_word else None
        self.second_pass = None
        if second_pass_spans:
            sense_dim = roleset_head.DIM if propbank else 0
            self.second_pass = SecondPass(
                context_dim, len(self.roles), second_pass_spans, sense_dim
            )
        self.imitation_loss_weight = imitation_loss_weight
        self.imitation = nn.Linear(context_dim, teacher_dim) if imitation_loss_weight else None
        self.head_loss_weight, self.happened_loss_weight = head_loss_weight, happened_loss_weight
        self.trees = TreeScorer(context_dim) if head_loss_weight else None
        self.happened = None
        if happened_loss_weight:
            hidden = nn.Linear(context_dim, _HAPPENED_DIM)
            self.happened = nn.Sequential(hidden, nn.ReLU(), nn.Linear(_HAPPENED_DIM, 1))
        self.name_loss_weight = name_loss_weight
        self.names = NameTagger(context_dim) if name_loss_weight else None
        if fixed_scales:
            track_input_ranges(self)
        if cheap_dropout:
            use_cheap_dropout(self)
        if initializer is not None:
            initializer(self)

    @property
    def network(self) -> Network:
        return Network(
            self.scorer,
            self.proposer,
            self.senses,
            self.second_pass,
            self.trees,
            self.happened,
            self.names,
        )

    def encode(self, tokens: TextFieldTensors, mask: Tensor) -> Tokens:
        embedded = self.text_field_embedder(tokens)
        context, heads = (
            self.lexical_dropout(torch.cat([embedded[:, :, part] for part in parts], dim=2))
            for parts in (self.encoder_columns, self._head_columns)
        )
        return Tokens(context if self.encoder is None else self.encoder(context, mask), heads)

    def score(self, tokens: TextFieldTensors, examples: Sequence[Example]) -> Scored:
        arrays = graph_inputs(self.settings, examples)
        inputs = GraphInputs(**on_device(arrays, self.device))
        if self.training:
            inputs = inputs._replace(least_predicate=None)
        targets = forced = None
        if all(example.labelled for example in examples):
            targets = GraphTargets(examples, self.settings, self.device)
            if self.training and self.gold_in_beams:
                forced = Forced(targets.is_predicate, targets.is_argument)
        if examples[0].focus is not None:
            inputs = inputs._replace(least_predicate=None)
            forced = explaining.forced(examples[0], inputs)
        return Scored(self.network.score(self.encode(tokens, inputs.mask), inputs, forced), targets)

    def loss(self, scored: Scored, examples: Sequence[Example]) -> Tensor:
        scores, targets = scored
        assert targets is not None
        loss = losses.role_loss(scores, targets)
        if self.unary_loss_weight:
            loss = loss + self.unary_loss_weight * losses.span_loss(scores, targets)
            if not self.needs_predicates:
                loss = loss + self.unary_loss_weight * losses.predicate_loss(scores, targets)
        if self.proposer is not None:
            loss = loss + _PROPOSAL_LOSS_WEIGHT * losses.proposal_loss(scores, targets)
        if self.categories:
            syntax = losses.syntax_loss(scores, targets, self.categories)
            loss = loss + self.syntax_loss_weight * syntax
        if isinstance(self.senses, RolesetHead):
            loss = loss + _ROLESET_LOSS_WEIGHT * losses.roleset_loss(scores, targets)
        elif self.senses is not None:
            loss = loss + _learned_sense_loss(self.senses, scores.context, examples)
        if self.imitation is not None:
            imitation = losses.imitation_loss(scores, targets, self.imitation)
            loss = loss + self.imitation_loss_weight * imitation
        if self.trees is not None:
            loss = loss + self.head_loss_weight * losses.tree_loss(scores, targets)
        if self.happened is not None:
            loss = loss + self.happened_loss_weight * losses.happened_loss(scores, targets)
        if self.names is not None:
            loss = loss + self.name_loss_weight * losses.name_loss(scores, targets)
        return loss

    def as_reported(self, loss: Tensor, examples: Sequence[Example]) -> Tensor:
        """The loss is a sum, as in the authors' code. Its value is given for one word."""
        return loss - loss.detach() + loss.detach() / sum(map(len, examples))

    def argument_loss(self, scored: Scored, example: Example) -> Tensor:
        return explaining.argument_loss(scored.scores, example, self.roles)

    def raw_scores(self, scored: Scored, example: Example) -> dict[str, Any]:
        return explaining.raw_scores(scored.scores, self.roles)

    def decode(self, scored: Scored, examples: Sequence[Example]) -> list[Frames]:
        return [reading.frames for reading in self.read(scored, examples)]

    def read(self, scored: Scored, examples: Sequence[Example]) -> list[Reading]:
        outputs = summarise(scored.scores)
        if not any(example.wants_vectors for example in examples):
            del outputs[VECTORS]
        return decode_graph(self.settings, on_host(outputs), examples)


def _learned_sense_loss(head: SenseHead, context: Tensor, examples: Sequence[Example]) -> Tensor:
    """Over every gold predicate, in the beam or not."""
    frames = [(row, f) for row, example in enumerate(examples) for f in example.sentence.frames]
    rows, positions = index_columns([(row, f.predicate) for row, f in frames], 2, context.device)
    words = [examples[row].sentence.words[frame.predicate] for row, frame in frames]
    return head.loss(context[rows, positions], words, [frame for _, frame in frames])


def _columns(embedder: TextFieldEmbedder, names: Sequence[str] | None) -> tuple[list[slice], int]:
    """Where the named token embedders lie in the embedder's output, and their total size."""
    if names is None:
        return [slice(None)], embedder.get_output_dim()
    places, start = {}, 0
    for name, child in sorted(embedder.named_children()):
        places[name.removeprefix("token_embedder_")] = slice(start, start + child.get_output_dim())
        start += child.get_output_dim()
    if not names or not places.keys() >= set(names):
        raise ConfigurationError(
            f"{list(names)} must be some of the token embedders {list(places)}"
        )
    return [places[n] for n in names], sum(places[n].stop - places[n].start for n in names)
