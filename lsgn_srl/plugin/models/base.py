"""What all of the models share: one forward pass, one metric, one way to load."""

import warnings
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import torch
from allennlp.common import Params
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from torch import Tensor

from lsgn_srl.formats.answers import to_answer
from lsgn_srl.io.errors import SrlError, SrlWarning
from lsgn_srl.io.files import PathLike
from lsgn_srl.plugin.models import weights
from lsgn_srl.plugin.training.metric import SrlMetric
from lsgn_srl.structures import Frame, Sentence
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading
from lsgn_srl.structures.renaming import roles_in, spelling_clash
from lsgn_srl.structures.trees import is_unframed

Scored = TypeVar("Scored")
Frames = tuple[Frame, ...]


def labels_of(vocab: Vocabulary, namespace: str) -> list[str]:
    """In the order of their indices, to which an extended vocabulary only appends."""
    if namespace not in vocab.get_namespaces():  # Asking would add it, empty and unfit to save.
        return []
    return [label for _, label in sorted(vocab.get_index_to_token_vocabulary(namespace).items())]


def length_mask(examples: Sequence[Example], device: torch.device) -> Tensor:
    """Shape: (batch, length)"""
    lengths = torch.tensor([len(example) for example in examples])
    return (torch.arange(int(lengths.max())) < lengths[:, None]).to(device)


def index_columns(rows: Sequence[Sequence[int]], width: int, device: torch.device) -> Tensor:
    """Rows of numbers as ``width`` index tensors, moved to the device in one transfer."""
    return torch.tensor(rows, dtype=torch.long).view(-1, width).to(device).T


class SrlModel(Model, Generic[Scored]):
    """A model scores a batch, and then takes a loss from the scores, or frames, or both."""

    default_predictor = "lsgn_srl"
    #: Whether a request must give its predicates.
    needs_predicates = False
    #: Whether its frames have a ``pos``.
    gives_word_classes = False
    #: Whether its frames have a ``claim``.
    gives_claims = False
    #: Above 0, a sentence of more words is labelled in stretches.
    longest_stretch = 0
    #: The scorer of pronouns that came with it in its archive, as ONNX.
    pronoun_scorer: bytes | None = None

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.metric = SrlMetric()
        self._trained_roles: set[str] = set()
        self.register_buffer(weights.FORMAT_KEY, torch.tensor(weights.FORMAT))

    @property
    def device(self) -> torch.device:
        return self.get_buffer(weights.FORMAT_KEY).device

    def score(self, tokens: TextFieldTensors, examples: Sequence[Example], **fields: Any) -> Scored:
        """``fields`` are those that a reader of your own adds to its instances."""
        raise NotImplementedError

    def loss(self, scored: Scored, examples: Sequence[Example]) -> Tensor | None:
        """``None`` for a model that is put together from trained parts."""
        return None

    def as_reported(self, loss: Tensor, examples: Sequence[Example]) -> Tensor:
        """With the same gradient, and a value that does not grow with the batch."""
        return loss

    def argument_loss(self, scored: Scored, example: Example) -> Tensor:
        """The negative log-probability of the example's ``focus``, in a batch of one."""
        raise SrlError("only a span graph or a tagger can be interpreted")

    def raw_scores(self, scored: Scored, example: Example) -> dict[str, Any]:
        """All that was scored for a batch of one, as lists and arrays."""
        raise SrlError("only a span graph, a tagger or an ensemble gives raw scores")

    def decode(self, scored: Scored, examples: Sequence[Example]) -> list[Frames]:
        raise NotImplementedError

    def read(self, scored: Scored, examples: Sequence[Example]) -> list[Reading]:
        """The frames, and whatever more the model knows."""
        return [Reading(frames) for frames in self.decode(scored, examples)]

    def measure(self, example: Example, reading: Reading) -> None:
        """A sentence that only annotations have says nothing of frames."""
        if not is_unframed(example.sentence):
            self.metric(example.sentence.frames, reading.frames)

    def forward(
        self,
        examples: Sequence[Example],
        tokens: TextFieldTensors | None = None,
        filler: bool = False,
        **fields: Any,
    ) -> dict[str, Any]:
        """Training takes only the loss: decoding would slow it, for a figure under dropout."""
        scored = self.score(tokens or {}, examples, **fields)
        if examples[0].focus is not None:
            return {"loss": self.argument_loss(scored, examples[0])}
        labelled = all(example.labelled for example in examples)
        output: dict[str, Any] = {}
        if labelled and (loss := self.loss(scored, examples)) is not None:
            output["loss"] = loss * 0 if filler else self.as_reported(loss, examples)
        if self.training or filler:
            self._trained_roles |= roles_in(example.sentence for example in examples)
            return output
        output["answer"] = []
        for example, reading in zip(examples, self.read(scored, examples), strict=True):
            if labelled:
                self.measure(example, reading)
            labels = reading.frames, reading.names, reading.further_columns
            output["answer"].append(Prediction(example.sentence.with_labels(*labels)))
        return output

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        if "answer" in output_dict:
            output_dict["answer"] = [item.to_json() for item in output_dict["answer"]]
        return output_dict

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if self.training:
            return {}
        if reset and (clash := self.metric.scores.spelling_clash):
            clash += "; in a config, that is the reader's role_rules"
            in_dev = self.metric.scores.gold_roles
            # No epoch could then be told from another.
            if spelling_clash({"train": self._trained_roles, "dev": in_dev}):
                raise SrlError(clash)
            warnings.warn(clash, SrlWarning, stacklevel=1)
        return self.metric.get_metric(reset)

    @classmethod
    def _load(
        cls,
        config: Params,
        serialization_dir: PathLike,
        weights_file: PathLike | None = None,
        cuda_device: int = -1,
    ) -> Model:
        return weights.load_model(config, serialization_dir, weights_file, cuda_device)


class Prediction:
    """A labelled sentence that becomes an answer only if something asks for it."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence

    def to_json(self) -> dict[str, Any]:
        return to_answer(self.sentence)
