"""Words as windows of word pieces."""

from typing import Any, Optional

import numpy
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, TokenIndexer, Vocabulary
from transformers import AutoTokenizer

from lsgn_srl.modules.hub import from_pretrained

_CACHED_WORDS = 200_000
# Tokenizing a longer word costs time and gives nothing that `max_word_pieces` would keep.
_LONGEST_WORD = 256


@TokenIndexer.register("lsgn_transformer")
class TransformerIndexer(TokenIndexer):
    """Every word gets from 1 to ``max_word_pieces`` pieces: the unknown piece if it has none.

    A sentence of more than ``window`` pieces is cut into windows that overlap by half, and each
    piece is read from the window in which it has the most context.
    """

    def __init__(
        self,
        model_name: str,
        revision: Optional[str] = None,
        window: int = 256,
        max_word_pieces: int = 8,
    ) -> None:
        super().__init__()
        self.max_word_pieces = max_word_pieces
        self._tokenizer = from_pretrained(
            AutoTokenizer, model_name, revision=revision, add_prefix_space=True
        )
        probe = self._tokenizer("a", return_special_tokens_mask=True)
        is_special = probe["special_tokens_mask"]
        self._opening = probe["input_ids"][: is_special.index(0)]
        self._closing = probe["input_ids"][len(is_special) - is_special[::-1].index(0) :]
        self._room = min(window, self._tokenizer.model_max_length) - sum(is_special)
        if self._room < 4:
            raise ConfigurationError(f"a window of {window} word pieces is too small")
        self._cache: dict[str, list[int]] = {}

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """The tokenizer has its own vocabulary."""

    def _split(self, words: list[str]) -> list[list[int]]:
        if len(self._cache) > _CACHED_WORDS:
            self._cache.clear()
        new = [word for word in dict.fromkeys(words) if word not in self._cache]
        if new:
            encoded = self._tokenizer(new, add_special_tokens=False, verbose=False)["input_ids"]
            for word, pieces in zip(new, encoded, strict=True):
                self._cache[word] = pieces[: self.max_word_pieces] or [self._tokenizer.unk_token_id]
        return [self._cache[word] for word in words]

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> dict[str, Any]:
        words = self._split([token.ensure_text()[:_LONGEST_WORD] for token in tokens])
        pieces = [piece for word in words for piece in word]
        owners = [index for index, word in enumerate(words) for _ in word]
        indexed = self.get_empty_token_list()
        indexed["mask"] = [True] * len(words)
        margin, done = self._room // 4, 0
        while done < len(pieces):
            start = max(0, min(done - margin, len(pieces) - self._room))
            end = min(len(pieces), start + self._room)
            stop = end if end == len(pieces) else end - margin
            indexed["pieces"].append(self._opening + pieces[start:end] + self._closing)
            indexed["owners"].append([-1] * (len(self._opening) + done - start) + owners[done:stop])
            done = stop
        return indexed

    def get_empty_token_list(self) -> dict[str, Any]:
        return {"pieces": [], "owners": [], "mask": []}

    def get_padding_lengths(self, indexed_tokens: dict[str, Any]) -> dict[str, int]:
        windows = indexed_tokens["pieces"]
        return {
            "windows": len(windows),
            "pieces": max(map(len, windows), default=0),
            "mask": len(indexed_tokens["mask"]),
        }

    def as_padded_tensor_dict(
        self, tokens: dict[str, Any], padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        arrays = {"mask": numpy.arange(padding_lengths["mask"]) < len(tokens["mask"])}
        for name in ("pieces", "owners"):
            arrays[name] = numpy.full((padding_lengths["windows"], padding_lengths["pieces"]), -1)
            for row, values in zip(arrays[name], tokens[name], strict=False):
                row[: len(values)] = values
        return {name: torch.from_numpy(array) for name, array in arrays.items()}
