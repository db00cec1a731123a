"""The weights in an archive, and the version of the archive's format.

A full archive has AllenNLP's ``weights.th``. A compact one has ``weights.safetensors`` instead. It
may leave out a transformer's frozen weights, which then load by the encoder's name and must match
``encoder.sha256``. A matrix in it may be in int8, with a scale for each row under ``KEY.scale``.

Format 2 has a span graph of parts. `span_graph/migration.py` reads format 1.
"""

import hashlib
from pathlib import Path

import safetensors.torch
import torch
from allennlp.common import Params
from allennlp.common.params import remove_keys_from_params
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn.util import read_state_dict
from torch import Tensor, nn

from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.export_format import read_pronoun_scorer
from lsgn_srl.plugin.modules.int8 import is_worth_int8
from lsgn_srl.plugin.modules.transformer import TransformerEmbedder

# The version is a buffer of the model, so that every route to an archive records it.
FORMAT = 2
FORMAT_KEY = "archive_format"
COMPACT_NAME = "weights.safetensors"
CHECKSUM_NAME = "encoder.sha256"
SCALE_SUFFIX = ".scale"

State = dict[str, Tensor]


def _pretrained_state(model: nn.Module) -> State:
    """The frozen weights of the transformers that load by name."""
    return {
        f"{prefix}.{name}": parameter.detach()
        for prefix, module in model.named_modules()
        if isinstance(module, TransformerEmbedder) and not module.lies_in_archive
        for name, parameter in module.named_parameters()
        if not parameter.requires_grad
    }


def encoder_checksum(model: nn.Module) -> str:
    """The pooler is left out: it is unused, and random if the encoder comes without one."""
    digest = hashlib.sha256()
    for key, tensor in sorted(_pretrained_state(model).items()):
        if ".pooler." not in key:
            digest.update(tensor.cpu().contiguous().numpy().data)
    return digest.hexdigest()


def save_compact(model: nn.Module, folder: Path) -> None:
    """In half precision, and without what loads by name."""
    pretrained = _pretrained_state(model)
    state = {
        key: (value.half() if value.is_floating_point() else value).contiguous()
        for key, value in model.state_dict().items()
        if key not in pretrained
    }
    safetensors.torch.save_file(state, folder / COMPACT_NAME)
    if pretrained:
        (folder / CHECKSUM_NAME).write_text(encoder_checksum(model) + "\n")


def quantized_state(model: nn.Module, *, seven_bits: bool) -> State:
    """With the large matrices of linear layers and embeddings in int8.

    A linear layer that keeps to seven bits cannot overflow on a CPU without VNNI.
    """
    state = model.state_dict()
    for name, module in model.named_modules():
        key = f"{name}.weight"
        if is_worth_int8(module):
            steps = 63 if seven_bits and isinstance(module, nn.Linear) else 127
            scale = state[key].abs().amax(1, keepdim=True).clamp(min=1e-12) / steps
            state[key] = (state[key] / scale).round().to(torch.int8)
            state[key + SCALE_SUFFIX] = scale
    return state


def read_compact(path: Path) -> State:
    state = safetensors.torch.load_file(path)
    for key in [key for key, tensor in state.items() if tensor.dtype == torch.int8]:
        state[key] = state[key] * state.pop(key + SCALE_SUFFIX)
    return state


def load_model(
    config: Params, folder: PathLike, weights_file: PathLike | None, cuda_device: int
) -> Model:
    """AllenNLP's loading, but the version is checked before the config is trusted to make sense."""
    full, compact = Path(weights_file or Path(folder, "best.th")), Path(folder, COMPACT_NAME)
    is_compact = compact.exists() and not full.exists()
    state = read_compact(compact) if is_compact else read_state_dict(full)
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
    model = Model.from_params(vocab=vocab, params=params, serialization_dir=str(folder))
    if is_compact:
        checksum = Path(folder, CHECKSUM_NAME)
        if checksum.exists() and checksum.read_text().strip() != encoder_checksum(model):
            raise SrlError(
                "this is not the encoder that the model was trained on: its weights differ"
            )
        state = _pretrained_state(model) | state
    model.load_state_dict(state)
    for name, buffer in model.named_buffers():  # It is saved again with today's names.
        if name.rpartition(".")[2] == FORMAT_KEY:
            buffer.fill_(FORMAT)
    model.pronoun_scorer = read_pronoun_scorer(Path(folder))
    return model.cuda(cuda_device) if cuda_device >= 0 else model
