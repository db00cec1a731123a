"""Words as UTF-8 bytes, for the character CNN."""

from typing import Any

import numpy
import torch
from allennlp.data import Token, TokenIndexer, Vocabulary


@TokenIndexer.register("lsgn_characters")
class CharacterIndexer(TokenIndexer):
    """Bytes need no vocabulary. A word of more than ``max_characters`` keeps its two ends."""

    def __init__(self, max_characters: int = 32) -> None:
        super().__init__()
        self.max_characters = max_characters

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """There is nothing to count."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> dict[str, Any]:
        half = self.max_characters // 2
        words = (token.ensure_text().replace("\0", "").encode() for token in tokens)
        return {"characters": [w if len(w) <= 2 * half else w[:half] + w[-half:] for w in words]}

    def get_empty_token_list(self) -> dict[str, Any]:
        return {"characters": []}

    def as_padded_tensor_dict(
        self, tokens: dict[str, Any], padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        words = numpy.zeros(padding_lengths["characters"], dtype=f"S{self.max_characters}")
        words[: len(tokens["characters"])] = tokens["characters"]
        return {"characters": torch.from_numpy(words.view(numpy.uint8).reshape(len(words), -1))}
