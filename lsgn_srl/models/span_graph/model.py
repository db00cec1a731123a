"""The labeled span graph (He et al. 2018): every predicate and argument in one pass."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple, Optional

import torch
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, pad

from lsgn_srl.dataset_readers.example_field import CATEGORIES, ROLES, SENSES
from lsgn_srl.decoding.span_dp import Candidate, best_arguments
from lsgn_srl.models.base import Frames, SrlModel, index_columns, labels_of, length_mask
from lsgn_srl.models.span_targets import SpanTargets
from lsgn_srl.modules.beam import Beam, prune
from lsgn_srl.modules.sense_head import SenseHead
from lsgn_srl.modules.span_scorer import SpanScorer, Tokens
from lsgn_srl.structures import Argument, Frame, roles
from lsgn_srl.structures.example import Example

_IGNORED = -100


class SpanGraphScores(NamedTuple):
    context: Tensor  # (batch, length, context_dim)
    token_mask: Tensor  # (batch, length)
    predicate_scores: Tensor  # (batch, length)
    span_keys: Tensor  # (spans,): see `SpanScorer.score_spans`
    span_mask: Tensor  # (batch, spans)
    span_scores: Tensor  # (batch, spans, 1 + categories)
    predicates: Beam
    arguments: Beam
    role_scores: Tensor  # (batch, predicate slots, argument slots, roles): equation 3
    targets: SpanTargets | None


@Model.register("lsgn_span_graph")
class SpanGraph(SrlModel[SpanGraphScores]):
    """The defaults are the paper's; docs/training.md describes every setting."""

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
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.needs_predicates = gold_predicates
        self.arguments_per_word, self.predicates_per_word = arguments_per_word, predicates_per_word
        self.extra_beam_slots, self.gold_in_beams = extra_beam_slots, gold_in_beams
        self.unary_loss_weight, self.syntax_loss_weight = unary_loss_weight, syntax_loss_weight
        self.unique_core_roles, self.null_score = unique_core_roles, null_score
        self.roles = [role for role in labels_of(vocab, ROLES) if not roles.is_verb(role)]
        if not self.roles:
            raise ConfigurationError("the training data has no arguments to learn from")
        self.categories = labels_of(vocab, CATEGORIES) if syntax_loss_weight else []

        self.text_field_embedder, self.encoder = text_field_embedder, encoder
        self.lexical_dropout = nn.Dropout(lexical_dropout)
        self._encoder_columns, context_dim = _columns(text_field_embedder, encoder_inputs)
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
        )
        self.senses = SenseHead(labels_of(vocab, SENSES), context_dim) if predict_senses else None
        if initializer is not None:
            initializer(self)

    def encode(self, tokens: TextFieldTensors, mask: Tensor) -> Tokens:
        embedded = self.text_field_embedder(tokens)
        context, heads = (
            self.lexical_dropout(torch.cat([embedded[:, :, part] for part in parts], dim=2))
            for parts in (self._encoder_columns, self._head_columns)
        )
        return Tokens(context if self.encoder is None else self.encoder(context, mask), heads)

    def score(self, tokens: TextFieldTensors, examples: Sequence[Example]) -> SpanGraphScores:
        mask = length_mask(examples, self.device)
        encoded = self.encode(tokens, mask)
        predicate_scores = self.scorer.score_predicates(encoded)
        keys, span_scores = self.scorer.score_spans(encoded)
        span_mask = mask[:, self.scorer.end_points(keys)[1]]
        targets = None
        if all(example.labelled for example in examples):
            targets = SpanTargets(examples, keys, self.roles, self.scorer.max_width)
        forced_predicates = forced_spans = None
        if targets and self.training and self.gold_in_beams:
            forced_predicates, forced_spans = targets.is_predicate, targets.is_argument

        predicates = self._predicate_beam(predicate_scores, mask, examples, forced_predicates)
        sizes = [self._beam_size(self.arguments_per_word, example) for example in examples]
        arguments = prune(span_scores[:, :, 0], span_mask, sizes, forced_spans)
        pairs = self.scorer.score_pairs(encoded, predicates.indices, keys[arguments.indices])
        unary = predicates.scores[:, :, None] + arguments.scores[:, None]
        return SpanGraphScores(
            encoded.context,
            mask,
            predicate_scores,
            keys,
            span_mask,
            span_scores,
            predicates,
            arguments,
            pairs + unary[:, :, :, None],
            targets,
        )

    def _beam_size(self, per_word: float, example: Example) -> int:
        return max(1, int(per_word * len(example))) + self.extra_beam_slots

    def _given(self, example: Example) -> tuple[int, ...] | None:
        return example.known_predicates if self.needs_predicates else example.predicates

    def _predicate_beam(
        self, scores: Tensor, mask: Tensor, examples: Sequence[Example], forced: Tensor | None
    ) -> Beam:
        """Given predicates take the beam's place, sentence by sentence."""
        allowed = torch.ones(mask.shape, dtype=torch.bool)
        sizes = []
        for row, example in enumerate(examples):
            if (given := self._given(example)) is None:
                sizes.append(self._beam_size(self.predicates_per_word, example))
            else:
                sizes.append(len(given))
                allowed[row] = False
                allowed[row, list(given)] = True
        return prune(scores, mask & allowed.to(mask.device), sizes, forced)

    def loss(self, scored: SpanGraphScores, examples: Sequence[Example]) -> Tensor:
        """Equation 4 over the pairs in the beams, summed over the batch as in the authors' code."""
        targets, predicates, arguments = scored.targets, scored.predicates, scored.arguments
        assert targets is not None
        in_beams = predicates.mask[:, :, None] & arguments.mask[:, None]
        labels = targets.labels(predicates, arguments).masked_fill(~in_beams, _IGNORED)
        loss = _summed_entropy(pad(scored.role_scores, (1, 0)), labels)  # The null label scores 0.
        if self.unary_loss_weight:
            unary = [(scored.span_scores[:, :, 0], targets.is_argument, scored.span_mask)]
            if not self.needs_predicates:
                unary.append((scored.predicate_scores, targets.is_predicate, scored.token_mask))
            for scores, gold, mask in unary:
                loss = loss + self.unary_loss_weight * binary_cross_entropy_with_logits(
                    scores, gold.float(), mask.float(), reduction="sum"
                )
        if self.categories:
            categories, parsed = targets.categories(self.categories)
            categories = categories.masked_fill(~(scored.span_mask & parsed[:, None]), _IGNORED)
            syntax = _summed_entropy(scored.span_scores[:, :, 1:], categories)
            loss = loss + self.syntax_loss_weight * syntax
        if self.senses is not None:
            gold_frames = [example.sentence.frames for example in examples]
            loss = loss + self.senses.loss(*_at_predicates(scored.context, examples, gold_frames))
        return loss

    def decode(self, scored: SpanGraphScores, examples: Sequence[Example]) -> list[Frames]:
        candidates = self._candidates(scored)
        beam = scored.predicates
        slots = torch.stack([beam.indices.double(), beam.mask.double(), beam.scores.sigmoid()], 2)
        batch = []
        for row, (example, kept) in enumerate(zip(examples, slots.tolist(), strict=True)):
            given = self._given(example) is not None
            frames = []
            for slot, (index, is_real, probability) in enumerate(kept):
                # Only the unary loss makes the predicate's score a probability.
                confidence = 1.0 if given else probability if self.unary_loss_weight else 0.0
                if not is_real or ((row, slot) not in candidates and confidence <= 0.5):
                    continue
                chosen = best_arguments(
                    candidates.get((row, slot), ()), unique_core_roles=self.unique_core_roles
                )
                arguments = tuple(Argument(c.role, c.start, c.end, c.probability) for c in chosen)
                score = max([confidence, *(c.probability for c in chosen)])
                frames.append(Frame.bare(int(index), arguments=arguments, score=score))
            batch.append(tuple(sorted(frames, key=lambda frame: frame.predicate)))
        if self.senses is None:
            return batch
        vectors, _, _ = _at_predicates(scored.context, examples, batch)
        return self.senses.name(vectors, [example.sentence for example in examples], batch)

    def _candidates(self, scored: SpanGraphScores) -> dict[tuple[int, int], list[Candidate]]:
        """For each sentence and predicate slot, the labelled spans that beat the null label.

        They are picked on the device, and cross to the host together.
        """
        predicates, arguments = scored.predicates, scored.arguments
        first, last = self.scorer.end_points(scored.span_keys[arguments.indices])
        position = predicates.indices[:, :, None]
        usable = (position < first[:, None]) | (position > last[:, None])
        usable &= predicates.mask[:, :, None] & arguments.mask[:, None]
        usable &= scored.role_scores.amax(3) > self.null_score
        row, slot, span = usable.nonzero(as_tuple=True)
        scores = scored.role_scores[row, slot, span] - self.null_score  # (pairs, roles)
        best = scores.argmax(1)
        offered = nn.functional.one_hot(best, len(self.roles)).bool()
        if self.unique_core_roles:  # A span that loses its core role may take another.
            core = torch.tensor([roles.is_core(role) for role in self.roles], device=best.device)
            offered |= core[best, None] & (scores > 0)
        pair, role = offered.nonzero(as_tuple=True)
        places = torch.stack([row, slot, first[row, span], last[row, span] + 1], dim=1)[pair]
        values = torch.stack([scores, pad(scores, (1, 0)).softmax(1)[:, 1:]], dim=2)[pair, role]
        candidates = defaultdict(list)
        for (*key, start, end), label, value in zip(
            places.tolist(), role.tolist(), values.tolist(), strict=True
        ):
            candidates[key[0], key[1]].append(Candidate(start, end, self.roles[label], *value))
        return candidates


def _at_predicates(
    context: Tensor, examples: Sequence[Example], batch: Sequence[Frames]
) -> tuple[Tensor, list[str], list[Frame]]:
    """Every frame of the batch, with its predicate's vector and word."""
    places = [(row, frame.predicate) for row, frames in enumerate(batch) for frame in frames]
    rows, positions = index_columns(places, 2, context.device)
    words = [examples[row].sentence.words[position] for row, position in places]
    return context[rows, positions], words, [frame for frames in batch for frame in frames]


def _summed_entropy(logits: Tensor, labels: Tensor) -> Tensor:
    return cross_entropy(logits.flatten(0, -2), labels.flatten(), reduction="sum")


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
