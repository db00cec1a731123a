"""ELMo without memory between batches."""

from allennlp.modules import TokenEmbedder
from allennlp.modules.token_embedders import ElmoTokenEmbedder
from torch import Tensor


@TokenEmbedder.register("lsgn_elmo")
class StatelessElmo(ElmoTokenEmbedder):
    """AllenNLP's ELMo starts each batch from the last one's states, so its answers drift."""

    def forward(self, elmo_tokens: Tensor, word_inputs: Tensor | None = None) -> Tensor:
        self._elmo._elmo_lstm._elmo_lstm.reset_states()
        return super().forward(elmo_tokens, word_inputs)
