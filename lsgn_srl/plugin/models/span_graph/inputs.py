"""Which of the token embedders the encoder reads, and which a span's soft head averages."""

from collections.abc import Sequence

from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.modules import Seq2SeqEncoder, TextFieldEmbedder


def slices_of(embedder: TextFieldEmbedder, names: Sequence[str] | None) -> tuple[list[slice], int]:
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


def encoded_dim(encoder: Seq2SeqEncoder | None, input_dim: int) -> int:
    if encoder is None:
        return input_dim
    check_dimensions_match(
        input_dim, encoder.get_input_dim(), "the encoder's inputs", "its input size"
    )
    return encoder.get_output_dim()
