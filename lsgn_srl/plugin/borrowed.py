"""The word vectors of one of our models, as an indexer and an embedder for someone else's."""

from collections import defaultdict
from typing import Any

import torch
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.modules import TokenEmbedder
from torch import Tensor

from lsgn_srl.language.spelling import normalize
from lsgn_srl.plugin.archives.loading import load_archive
from lsgn_srl.plugin.models.member import Member
from lsgn_srl.plugin.models.span_graph import SpanGraph

# An indexer gives one flat dict, so the keys of the archive's own are "<indexer>/<key>".
_SEPARATOR = "/"


def _opened(model: str) -> tuple[Any, Any]:
    """The model and its reader. An ensemble or a pipeline lends those of its last member."""
    own, reader, _ = load_archive(model)
    members = [module for module in own.modules() if isinstance(module, Member)]
    return (members[-1].model, members[-1].reader) if members else (own, reader)


def _nested(flat: dict[str, Any]) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    for key, value in flat.items():
        name, separator, inner = key.rpartition(_SEPARATOR)
        if separator:
            found[name][inner] = value
    return found


def _flat(nested: dict[str, dict[str, Any]]) -> dict[str, Any]:
    return {name + _SEPARATOR + key: v for name, own in nested.items() for key, v in own.items()}


@TokenIndexer.register("lsgn_vectors")
class BorrowedIndexer(TokenIndexer):
    """Use it with the embedder of the same name. It adds nothing to the vocabulary.

    Args:
        model: ``fast``, ``accurate``, ``multilingual``, or the path of an archive or an export.
    """

    def __init__(self, model: str = "fast") -> None:
        super().__init__()
        own, reader = _opened(model)
        self._indexers, self._vocab = reader.token_indexers, own.vocab

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """The archive has its own vocabulary."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> dict[str, Any]:
        words = [Token(normalize(token.ensure_text())) for token in tokens]
        own = {
            name: one.tokens_to_indices(words, self._vocab) for name, one in self._indexers.items()
        }
        # AllenNLP's classifier asks for "tokens", to show them. No vector depends on them.
        shown = [vocabulary.get_token_index(token.ensure_text()) for token in tokens]
        return _flat(own) | {"tokens": shown}

    def get_empty_token_list(self) -> dict[str, Any]:
        own = {name: one.get_empty_token_list() for name, one in self._indexers.items()}
        return _flat(own) | {"tokens": []}

    def get_padding_lengths(self, indexed_tokens: dict[str, Any]) -> dict[str, int]:
        own = _nested(indexed_tokens)
        lengths = {name: one.get_padding_lengths(own[name]) for name, one in self._indexers.items()}
        return _flat(lengths) | {"tokens": len(indexed_tokens["tokens"])}

    def as_padded_tensor_dict(
        self, tokens: dict[str, Any], padding_lengths: dict[str, int]
    ) -> dict[str, Tensor]:
        own, lengths = _nested(tokens), _nested(padding_lengths)
        tensors = {
            n: one.as_padded_tensor_dict(own[n], lengths[n]) for n, one in self._indexers.items()
        }
        mask = torch.arange(padding_lengths["tokens"]) < len(tokens["tokens"])
        shown = torch.zeros(len(mask), dtype=torch.long)
        shown[mask] = torch.tensor(tokens["tokens"], dtype=torch.long)
        return _flat(tensors) | {"tokens": shown, "mask": mask}


@TokenEmbedder.register("lsgn_vectors")
class BorrowedEmbedder(TokenEmbedder):
    """One vector a word, from the model's encoder. A tagger's needs a predicate, so it is left out.

    Args:
        model: As for the indexer. It must still be there when an archive that uses it is loaded.
        trainable: Go on training all that the model itself trained.
    """

    def __init__(self, model: str = "fast", trainable: bool = False) -> None:
        super().__init__()
        own, _ = _opened(model)
        self.embedder, self._trainable = own.text_field_embedder, trainable
        self.encoder = (
            None if own.needs_predicates and not isinstance(own, SpanGraph) else own.encoder
        )
        self._columns = own.encoder_columns if isinstance(own, SpanGraph) else [slice(None)]
        for module in self.modules():  # The borrower's vocabulary must not extend ours.
            if hasattr(module, "extend_vocab"):
                vars(module)["extend_vocab"] = _keep_vocabulary
        if not trainable:
            self.requires_grad_(False)
        self.train()

    def train(self, mode: bool = True) -> "BorrowedEmbedder":
        """Frozen vectors have no dropout."""
        return super().train(mode and self._trainable)

    def get_output_dim(self) -> int:
        if self.encoder is not None:
            return self.encoder.get_output_dim()
        return sum(len(range(self.embedder.get_output_dim())[part]) for part in self._columns)

    def forward(self, mask: Tensor, **tensors: Tensor) -> Tensor:
        """Shape: (batch, length, dim)"""
        embedded = self.embedder(_nested(tensors))
        words = torch.cat([embedded[:, :, part] for part in self._columns], dim=2)
        return words if self.encoder is None else self.encoder(words, mask)


def _keep_vocabulary(*arguments: Any, **settings: Any) -> None:
    pass
