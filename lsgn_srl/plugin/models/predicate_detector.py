"""The predicate detector (He et al. 2017, section 2.3): is each word a predicate?"""

from collections.abc import Sequence
from typing import Any, Optional

import torch
from allennlp.common.checks import check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn

from lsgn_srl.plugin.models.base import Frames, SrlModel, index_columns, length_mask
from lsgn_srl.structures import Frame
from lsgn_srl.structures.example import Example


@Model.register("lsgn_predicate_detector")
class PredicateDetector(SrlModel[Tensor]):
    """Answers with frames that have no arguments. Select it on ``f1-measure-predicates``.

    Args:
        encoder: Without one, each word is classified from its embedding.
        lexical_dropout: On the embedded words.
        threshold: The probability that a word must pass to be a predicate.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Optional[Seq2SeqEncoder] = None,
        lexical_dropout: float = 0.0,
        threshold: float = 0.5,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        size = text_field_embedder.get_output_dim()
        if encoder is not None:
            check_dimensions_match(
                size, encoder.get_input_dim(), "embeddings", "the encoder's input"
            )
            size = encoder.get_output_dim()
        self.text_field_embedder, self.encoder = text_field_embedder, encoder
        self.lexical_dropout = nn.Dropout(lexical_dropout)
        self.threshold = threshold
        self.output = nn.Linear(size, 2)
        nn.init.normal_(self.output.weight, std=0.01)
        nn.init.zeros_(self.output.bias)
        if initializer is not None:
            initializer(self)

    def score(self, tokens: TextFieldTensors, examples: Sequence[Example], **fields: Any) -> Tensor:
        """The log-probabilities of O and V. Shape: (batch, length, 2)"""
        context = self.lexical_dropout(self.text_field_embedder(tokens))
        if self.encoder is not None:
            context = self.encoder(context, length_mask(examples, self.device))
        return self.output(context).float().log_softmax(2)

    def loss(self, scored: Tensor, examples: Sequence[Example]) -> Tensor:
        labels = torch.where(length_mask(examples, self.device), 0, -100)
        gold = [(row, p) for row, e in enumerate(examples) for p in e.sentence.predicates]
        labels[tuple(index_columns(gold, 2, self.device))] = 1
        total = nn.functional.nll_loss(scored.flatten(0, 1), labels.flatten(), reduction="sum")
        return total / len(examples)

    def decode(self, scored: Tensor, examples: Sequence[Example]) -> list[Frames]:
        batch = []
        for example, row in zip(examples, scored[:, :, 1].exp().tolist(), strict=True):
            if example.predicates is None:
                found = {i: p for i, p in enumerate(row[: len(example)]) if p > self.threshold}
            else:
                found = dict.fromkeys(example.predicates, 1.0)
            batch.append(tuple(Frame.bare(index, score=p) for index, p in found.items()))
        return batch
