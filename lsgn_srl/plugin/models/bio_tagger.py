"""The deep BIO tagger (He et al. 2017, section 2.1)."""

from collections.abc import Sequence
from typing import Any, Optional

import torch
from allennlp.common.checks import check_dimensions_match
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn

from lsgn_srl.plugin.dataset_readers.example_field import ROLES, SENSES
from lsgn_srl.plugin.models.base import Frames, index_columns, labels_of, length_mask
from lsgn_srl.plugin.models.tagging import Decoding, TaggingModel, TagScores
from lsgn_srl.plugin.modules.sense_head import SenseHead
from lsgn_srl.structures import Frame, bio
from lsgn_srl.structures.example import Example

# The encoder takes about this many tokens at a time at prediction, however many predicates a
# sentence has.
_TOKENS_A_CHUNK = 2**14


@Model.register("lsgn_bio_tagger")
class BioTagger(TaggingModel):
    """Words are embedded once a sentence, and encoded once a predicate.

    Args:
        encoder: Its input is a word's embedding and the indicator's.
        indicator_dim: The size of the vector that says whether a word is the predicate.
        indicator_std: The deviation of that vector's first values.
        lexical_dropout: On the embedded words.
        predict_senses: Name each predicate's roleset, among those of the training data.
        decoding: The method and its constraints; by default Viterbi.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        encoder: Seq2SeqEncoder,
        indicator_dim: int = 100,
        indicator_std: float = 0.01,
        lexical_dropout: float = 0.0,
        predict_senses: bool = False,
        decoding: Optional[Decoding] = None,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.decoder = (decoding or Decoding()).decoder(labels_of(vocab, ROLES))
        check_dimensions_match(
            text_field_embedder.get_output_dim() + indicator_dim,
            encoder.get_input_dim(),
            "the embeddings and the indicator",
            "the encoder's input size",
        )
        self.text_field_embedder, self.encoder = text_field_embedder, encoder
        self.lexical_dropout = nn.Dropout(lexical_dropout)
        self.indicator = nn.Embedding(2, indicator_dim)
        self.output = nn.Linear(encoder.get_output_dim(), len(self.decoder.tags))
        nn.init.normal_(self.indicator.weight, std=indicator_std)
        nn.init.normal_(self.output.weight, std=0.01)
        nn.init.zeros_(self.output.bias)
        self.senses = None
        if predict_senses:
            self.senses = SenseHead(labels_of(vocab, SENSES), encoder.get_output_dim())
        if initializer is not None:
            initializer(self)

    def score(
        self, tokens: TextFieldTensors, examples: Sequence[Example], **fields: Any
    ) -> TagScores:
        embedded = self.text_field_embedder(tokens)
        mask = length_mask(examples, self.device)
        places = [
            (row, p) for row, example in enumerate(examples) for p in example.known_predicates
        ]
        # A batch without predicates runs one row and drops it, so that its loss has a graph.
        columns = index_columns(places or [(0, 0)], 2, self.device)
        size = columns.size(1) if self.training else max(1, _TOKENS_A_CHUNK // mask.size(1))
        scores, vectors = [], []
        for rows, predicates in columns.split(size, dim=1):
            is_predicate = torch.arange(mask.size(1), device=self.device) == predicates[:, None]
            words = self.lexical_dropout(embedded.index_select(0, rows))
            # Equation 9. Shape: (predicates, length, embedding + indicator)
            inputs = torch.cat([words, self.indicator(is_predicate.long())], dim=2)
            context = self.encoder(inputs, mask[rows])
            scores.append(self.output(context).float().log_softmax(2))  # Equation 11.
            vectors.append(context.take_along_dim(predicates[:, None, None], dim=1)[:, 0])
        return TagScores(torch.cat(scores)[: len(places)], torch.cat(vectors)[: len(places)])

    def loss(self, scored: TagScores, examples: Sequence[Example]) -> Tensor:
        """Summed over tokens and averaged over predicates. An unknown role counts as O."""
        index = {tag: number for number, tag in enumerate(self.decoder.tags)}
        rows, length, _ = scored.log_probabilities.shape
        tags, words, frames = [], [], []
        for example in examples:
            gold = {frame.predicate: frame for frame in example.sentence.frames}
            for predicate in example.known_predicates:
                frames.append(gold.get(predicate, Frame(predicate)))
                words.append(example.sentence.words[predicate])
                tags += [index.get(tag, 0) for tag in bio.to_tags(frames[-1], len(example))]
                tags += [-100] * (length - len(example))
        target = torch.tensor(tags, dtype=torch.long).to(self.device)
        loss = nn.functional.nll_loss(
            scored.log_probabilities.flatten(0, 1), target, reduction="sum"
        )
        if self.senses is not None:
            loss = loss + self.senses.sense_loss(scored.predicate_vectors, words, frames)
        return loss / max(1, rows)

    def decode(self, scored: TagScores, examples: Sequence[Example]) -> list[Frames]:
        batch = super().decode(scored, examples)
        if self.senses is None:
            return batch
        return self.senses.name(scored.predicate_vectors, [e.sentence for e in examples], batch)
