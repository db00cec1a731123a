"""One input vector a word, which AllenNLP's interpreters can watch and scale."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from lsgn_srl.io.errors import SrlError
from lsgn_srl.plugin.modules.transformer import TransformerEmbedder


class WordProbe(nn.Module):
    """With a transformer, a word's input is the mean of its pieces' embeddings, below all layers.

    Above them, only the argument and its predicate would seem to matter.
    """

    def forward(self, words: Tensor) -> Tensor:
        return words * 1  # A step of its own in the graph, for hooks to hold on to.

    def _inside_transformer(self, embedder: TransformerEmbedder, hooks: ExitStack) -> None:
        table, encode = embedder.transformer.get_input_embeddings(), embedder.forward
        shifts: dict[tuple[int, ...], Tensor] = {}  # By a window's pieces. Shape: (pieces, dim)

        def shifted(_: nn.Module, inputs: Any, embedded: Tensor) -> Tensor:
            """Adds to each piece what the interpreter has done to its word."""
            rows = (
                next(s for key, s in shifts.items() if list(key[: len(r)]) == r)
                for r in inputs[0].tolist()
            )
            return embedded + torch.stack([shift[: embedded.size(1)] for shift in rows])

        def forward(pieces: Tensor, owners: Tensor, mask: Tensor) -> Tensor:
            ids = embedder.filled(pieces[0])  # (windows, pieces)
            owned = (owners[0, ..., None] == torch.arange(mask.size(1), device=mask.device)).float()
            means = torch.einsum("wpl,wpd->ld", owned / owned.sum((0, 1)), table.weight[ids])
            change = self(means[None])[0] - means.detach()
            shifts.update(zip(map(tuple, ids.tolist()), owned @ change, strict=True))
            return encode(pieces, owners, mask)

        hooks.callback(table.register_forward_hook(shifted).remove)
        embedder.__dict__["forward"] = forward
        hooks.callback(embedder.__dict__.pop, "forward")

    @contextmanager
    def inside(self, model: Any) -> Iterator[None]:
        """For a batch of one sentence."""
        if not hasattr(model, "text_field_embedder"):
            raise SrlError("only a span graph or a tagger can be interpreted")
        embedders = list(model.text_field_embedder.children())
        with ExitStack() as hooks:
            if [type(embedder) for embedder in embedders] == [TransformerEmbedder]:
                self._inside_transformer(embedders[0], hooks)
            else:
                hook = model.text_field_embedder.register_forward_hook(lambda _, __, out: self(out))
                hooks.callback(hook.remove)
            yield
