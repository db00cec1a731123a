"""The weights in an archive, and the version of the archive's format.

A full archive has AllenNLP's ``weights.th``. A compact one has ``weights.safetensors`` instead, in
half precision and without the frozen weights of a transformer, which load by the encoder's name.
"""

from pathlib import Path

import safetensors.torch
from allennlp.common import Params
from allennlp.common.params import remove_keys_from_params
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn.util import read_state_dict
from torch import Tensor, nn

from lsgn_srl.errors import SrlError
from lsgn_srl.files import PathLike
from lsgn_srl.modules.transformer import TransformerEmbedder

# The version is a buffer of the model, so that every route to an archive records it.
FORMAT = 1
FORMAT_KEY = "archive_format"
COMPACT_NAME = "weights.safetensors"


def _frozen_transformer_keys(model: nn.Module) -> set[str]:
    return {
        f"{prefix}.{name}"
        for prefix, module in model.named_modules()
        if isinstance(module, TransformerEmbedder)
        for name, parameter in module.named_parameters()
        if not parameter.requires_grad
    }


def compact_state(model: nn.Module) -> dict[str, Tensor]:
    frozen = _frozen_transformer_keys(model)
    return {
        key: (value.half() if value.is_floating_point() else value).contiguous()
        for key, value in model.state_dict().items()
        if key not in frozen
    }


def load_model(
    config: Params, folder: PathLike, weights_file: PathLike | None, cuda_device: int
) -> Model:
    """AllenNLP's loading, but the version is checked before the config is trusted to make sense."""
    full, compact = Path(weights_file or Path(folder, "best.th")), Path(folder, COMPACT_NAME)
    is_compact = compact.exists() and not full.exists()
    state = safetensors.torch.load_file(compact) if is_compact else read_state_dict(full)
    if (version := int(state.get(FORMAT_KEY, FORMAT))) > FORMAT:
        raise SrlError(
            f"the archive has format {version}, and this lsgn_srl reads up to {FORMAT}; upgrade it"
        )
    settings = config.get("vocabulary", {})
    vocab = Vocabulary.from_files(
        Path(folder, "vocabulary"), settings.get("padding_token"), settings.get("oov_token")
    )
    params = config.get("model")
    remove_keys_from_params(params)
    model = Model.from_params(vocab=vocab, params=params, serialization_dir=folder)
    if is_compact:
        pretrained = model.state_dict()
        state |= {key: pretrained[key] for key in _frozen_transformer_keys(model) - state.keys()}
    model.load_state_dict(state)
    return model.cuda(cuda_device) if cuda_device >= 0 else model
