"""The labeled span graph of He et al. 2018: encode, prune, score pairs, and sum the losses."""

from collections.abc import Sequence
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn

from lsgn_srl.plugin.models.span_graph.base import GraphModel, Scored
from lsgn_srl.plugin.models.span_graph.heads import Head
from lsgn_srl.plugin.models.span_graph.inputs import encoded_dim, slices_of
from lsgn_srl.plugin.models.span_graph.losses import Loss
from lsgn_srl.plugin.models.span_graph.options import Arithmetic, Beams, GraphDecoding
from lsgn_srl.plugin.models.span_graph.pairs import PairScorer
from lsgn_srl.plugin.models.span_graph.proposers import Proposer
from lsgn_srl.plugin.models.span_graph.second_pass import SecondPass
from lsgn_srl.plugin.models.span_graph.senses import SenseChooser
from lsgn_srl.plugin.models.span_graph.spans import SpanFeatures, SpanScorer
from lsgn_srl.plugin.models.span_graph.tensors import (
    Forced,
    GraphInputs,
    GraphScores,
    Pairs,
    Tokens,
    Words,
)
from lsgn_srl.plugin.modules.beam import pick
from lsgn_srl.structures.example import Example


@Model.register("lsgn_span_graph")
class SpanGraph(GraphModel):
    """The defaults are the paper's, and so is the default of each part, from `spans` on.

    Args:
        encoder_inputs: The token embedders that the encoder reads; by default all.
        head_inputs: Those that a span's soft head averages; by default all.
        gold_predicates: Take the predicates as given, instead of finding them.
        arguments_per_word: The size of the beam of spans; ``predicates_per_word`` likewise.
        unique_core_roles: Give a predicate each core role at most once.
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
        unique_core_roles: bool = False,
        spans: Lazy[SpanFeatures] = Lazy(SpanFeatures),
        pairs: Lazy[PairScorer] = Lazy(PairScorer),
        losses: Optional[list[Lazy[Loss]]] = None,
        heads: Optional[dict[str, Lazy[Head]]] = None,
        proposer: Lazy[Proposer] = Lazy(Proposer),
        senses: Lazy[SenseChooser] = Lazy(SenseChooser),
        second_pass: Lazy[SecondPass] = Lazy(SecondPass),
        beams: Beams = Beams(),
        decoding: GraphDecoding = GraphDecoding(),
        arithmetic: Arithmetic = Arithmetic(),
        initializer: InitializerApplicator = InitializerApplicator(),
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.text_field_embedder, self.encoder = text_field_embedder, encoder
        self.lexical_dropout = nn.Dropout(lexical_dropout)
        self.encoder_columns, input_dim = slices_of(text_field_embedder, encoder_inputs)
        self._attended_columns, attended_dim = slices_of(text_field_embedder, head_inputs)
        self.beams, self.roles = beams, self.known_roles(particles=beams.particles)
        terms = [x.construct(gold_predicates=gold_predicates) for x in losses or [Lazy(Loss)]]
        self.losses = nn.ModuleList(terms)

        context_dim = encoded_dim(encoder, input_dim)
        mlp: Any = {"hidden_dim": hidden_dim, "mlp_depth": mlp_depth, "dropout": dropout}
        sizes = mlp | {
            "context_dim": context_dim,
            "attended_dim": attended_dim,
            "width_dim": width_dim,
        }
        sizes |= {"max_span_width": max_span_width, "num_roles": len(self.roles)}
        features = spans.construct(**sizes)
        self.scorer = SpanScorer(
            features,
            context_dim=context_dim,
            score_predicates=not gold_predicates,
            categories=max(len(loss.categories) for loss in terms),
            **mlp,
        )
        self.senses = senses.construct(**sizes)
        sizes |= {"span_dim": features.get_output_dim(), "sense_dim": self.senses.sense_dim}
        self.pairs = pairs.construct(slot_roles=self.senses.slot_roles(self.roles), **sizes)
        self.proposer = proposer.construct(**sizes)
        self.second_pass = second_pass.construct(**sizes)
        self.mount(heads or {}, context_dim)
        self.settle(
            decoding,
            gold_predicates=gold_predicates,
            max_span_width=max_span_width,
            arguments_per_word=arguments_per_word,
            predicates_per_word=predicates_per_word,
            unique_core_roles=unique_core_roles,
        )
        arithmetic.apply(self)
        self.initialise(initializer)

    def encode(self, tokens: TextFieldTensors, mask: Tensor) -> Tokens:
        """Section 3: each word's embedding, and its state in the encoder."""
        embedded = self.text_field_embedder(tokens)  # (batch, length, embedding_dim)
        context, attended = (
            self.lexical_dropout(torch.cat([embedded[:, :, part] for part in parts], dim=2))
            for parts in (self.encoder_columns, self._attended_columns)
        )
        return Tokens(context if self.encoder is None else self.encoder(context, mask), attended)

    def score_tensors(
        self, tokens: TextFieldTensors, inputs: GraphInputs, forced: Forced | None = None
    ) -> GraphScores:
        """The whole network. Training, the torch backend and the export all call this."""
        encoded = self.senses.hinted(self.encode(tokens, inputs.mask), inputs)

        # Equations 10 and 9: the unary scores Φp(p) and Φa(a). Each beam keeps the best.
        predicate_scores = self.scorer.score_predicates(encoded)  # (batch, length)
        predicates = self.beams.predicates(predicate_scores, inputs, forced)
        candidates = self.proposer.propose(self.scorer, encoded, inputs, forced)
        arguments = self.beams.arguments(candidates, inputs, forced)

        # Equation 5: g(a) for the spans that are left. A predicate's g(p) is its word's state.
        kept = candidates.ends.at(arguments.indices)
        sides = pick(encoded.context, predicates.indices), self.scorer.as_arguments(encoded, kept)
        pairs = Pairs(*sides, predicates.indices, kept)
        pairs, senses = self.senses.choose(encoded.context, pairs, inputs)

        # Equation 3: φ(p, a, l) = Φa(a) + Φp(p) + Φrel(a, p, l), the last by equation 11.
        unary = predicates.scores[:, :, None] + arguments.scores[:, None]
        role_scores = (
            self.pairs(pairs).float() + unary[..., None]
        )  # (batch, predicates, spans, roles)

        words = Words(encoded.context, inputs.mask, inputs.shapes, inputs.fields)
        unary_scores = predicate_scores, candidates, predicates, arguments
        scores = GraphScores(
            words, *unary_scores, pairs, [role_scores], senses, self.head_scores(words)
        )
        return self.second_pass.refined(scores)

    def loss(self, scored: Scored, examples: Sequence[Example]) -> Tensor:
        """Equation 4, which is the default of ``losses``, and what the other parts add."""
        scores, targets = scored.scores, scored.targets
        assert targets is not None
        terms: list[Any] = [loss.loss_weight * loss(scores, targets) for loss in self.losses]
        terms += [head.loss_weight * head.loss(scores, targets) for head in self.heads]
        terms += self.proposer.loss(scores, targets), self.senses.loss(scores, targets)
        return sum(terms[1:], terms[0])
