"""`WordPieces` as an AllenNLP indexer, on a Hugging Face tokenizer."""

from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, TokenIndexer, Vocabulary
from transformers import AutoConfig, AutoTokenizer

from lsgn_srl.labelling.word_pieces import PieceSettings, WordPieces, padded
from lsgn_srl.plugin.modules.hub import from_pretrained, located

# These models number their positions from just after the padding piece's index.
_OFFSET_POSITIONS = ("roberta", "xlm-roberta", "camembert", "mpnet", "longformer")


def _positions(config: Any) -> float:
    """The most pieces that the encoder can read at once."""
    positions = getattr(config, "max_position_embeddings", None) or float("inf")
    return positions - (config.pad_token_id + 1 if config.model_type in _OFFSET_POSITIONS else 0)


@TokenIndexer.register("lsgn_transformer")
class TransformerIndexer(TokenIndexer):
    """Use it with the embedder of the same name.

    Args:
        model_name: A name on the Hugging Face hub, or a folder.
        revision: The hub's commit, tag or branch.
        window: A sentence of more pieces, or of more than the encoder takes, is read in windows.
        max_word_pieces: A word's further pieces are left out.
    """

    def __init__(
        self,
        model_name: str,
        revision: Optional[str] = None,
        window: int = 256,
        max_word_pieces: int = 8,
        serialization_dir: Optional[str] = None,
    ) -> None:
        super().__init__()
        name = located(model_name, serialization_dir)
        config = from_pretrained(AutoConfig, name, revision=revision)
        self.tokenizer = from_pretrained(
            AutoTokenizer, name, revision=revision, add_prefix_space=True
        )
        probe = self.tokenizer("a", return_special_tokens_mask=True)
        is_control = probe["special_tokens_mask"]
        longest = int(min(window, self.tokenizer.model_max_length, _positions(config)))
        room = longest - sum(is_control)
        if room < 4:
            raise ConfigurationError(f"a window of {window} word pieces is too small")
        settings = PieceSettings(
            opening=probe["input_ids"][: is_control.index(0)],
            closing=probe["input_ids"][len(is_control) - is_control[::-1].index(0) :],
            room=room,
            max_word_pieces=max_word_pieces,
            unknown=self.tokenizer.unk_token_id,
            control_words=sorted(self.tokenizer.all_special_tokens),
        )
        self.word_pieces = WordPieces(self._encode, settings)

    def _encode(self, words: list[str]) -> list[list[int]]:
        return self.tokenizer(words, add_special_tokens=False, verbose=False)["input_ids"]

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """The tokenizer has its own vocabulary."""

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> dict[str, Any]:
        windows = self.word_pieces.windows([token.ensure_text() for token in tokens])
        return {**windows._asdict(), "mask": [True] * len(tokens)}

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
        shape = padding_lengths["windows"], padding_lengths["pieces"]
        tensors = {
            n: torch.from_numpy(padded([tokens[n]], *shape)[0]) for n in ("pieces", "owners")
        }
        return {"mask": torch.arange(padding_lengths["mask"]) < len(tokens["mask"]), **tensors}
