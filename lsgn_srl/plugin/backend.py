"""Any archive on torch, on a CPU or a GPU."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from threading import RLock
from typing import Any

import torch
from allennlp.nn.util import move_to_device

from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.memory import room_for
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.plugin.archives.loading import load_folder
from lsgn_srl.plugin.dataset_readers.readers import CorpusReader
from lsgn_srl.plugin.models.base import SrlModel
from lsgn_srl.plugin.modules.adapters import merge_adapters
from lsgn_srl.plugin.modules.int8_layers import quantize
from lsgn_srl.plugin.modules.transfer import on_device
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading

# On a CPU a small batch stays in the cache; a GPU wants work.
_CPU_TOKENS, _GPU_TOKENS = 1_000, 16_000


class TorchBackend:
    name = "torch"

    def __init__(self, model: SrlModel, reader: CorpusReader, half: bool = False) -> None:
        self.model, self.reader, self._half = model, reader, half
        self.pronoun_scorer, self.gives_claims = model.pronoun_scorer, model.gives_claims
        self.needs_predicates = model.needs_predicates
        self.gives_word_classes, self.language = model.gives_word_classes, reader.language
        self.batch_tokens = _CPU_TOKENS if model.device.type == "cpu" else _GPU_TOKENS
        self.longest_stretch = model.longest_stretch
        self.gpus = 0 if model.device.type == "cpu" else torch.cuda.device_count()
        self._tokenizing = RLock()  # Hugging Face's tokenizers refuse a second thread.

    @classmethod
    def open(cls, folder: Path, settings: Settings) -> "TorchBackend":
        if settings.precision == "half" and settings.on_cpu:
            raise SrlError("half runs on a GPU only; on the CPU use int8")
        if settings.precision == "int8" and not settings.on_cpu:
            raise SrlError("int8 runs on the CPU only; on a GPU use half")
        if settings.threads:
            torch.set_num_threads(settings.threads)
        model, reader, _ = load_folder(
            folder,
            settings.model,
            device=settings.device,
            encoder=settings.encoder,
            decoding=settings.decoding,
        )
        merge_adapters(model)
        if settings.precision == "int8":
            quantize(model)
        return cls(model, reader, settings.precision == "half")

    def __reduce__(self) -> tuple[Any, ...]:
        return TorchBackend, (self.model, self.reader, self._half)

    def prepare(self, examples: Sequence[Example]) -> dict[str, Any]:
        """The batch's fields, but for the examples themselves.

        A lone transformer takes the arrays that an export does, with no `Instance` between.
        """
        if not self.reader.has_only_word_pieces:
            with self._tokenizing:
                fields = self.reader.batch(examples, self.model.vocab)
            del fields["examples"]
            return {"tokens": {}} | move_to_device(fields, self.model.device)
        [(name, indexer)] = self.reader.token_indexers.items()
        with self._tokenizing:
            arrays = indexer.word_pieces.arrays([example.sentence.words for example in examples])
        pieces = torch.from_numpy(arrays.pop("pieces"))  # They stay on the host: see `Layout.of`.
        return {"tokens": {name: {"pieces": pieces, **on_device(arrays, self.model.device)}}}

    @torch.no_grad()
    def score(self, examples: Sequence[Example]) -> Any:
        """The model's own scores for one batch."""
        fields = self.prepare(examples)
        with torch.autocast("cuda") if self._half else nullcontext():
            return self.model.score(fields.pop("tokens"), examples, **fields)

    def raw_scores(self, example: Example) -> dict[str, Any]:
        if not len(example):
            raise SrlError("a sentence without words has no scores")
        with room_for([example]):
            return self.model.raw_scores(self.score([example]), example)

    def length(self, example: Example) -> int:
        return len(example)

    @torch.no_grad()
    def label(self, examples: Sequence[Example]) -> list[Reading]:
        with room_for(examples):
            return self.model.read(self.score(examples), examples)


def torch_of(engine: Engine) -> TorchBackend:
    """The backend of an engine that was opened with ``backend="torch"``."""
    assert isinstance(engine.backend, TorchBackend)
    return engine.backend
