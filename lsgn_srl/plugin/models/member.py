"""A trained model inside another, with its own reader and vocabulary."""

from collections.abc import Sequence
from typing import Any

from allennlp.common import FromParams, Lazy
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.nn.util import move_to_device
from torch import nn

from lsgn_srl.structures.example import Example

# An archive has one vocabulary. A member's namespaces stand in it as "<member>--<namespace>".
_SEPARATOR = "--"


def _copy_namespace(source: Vocabulary, old: str, target: Vocabulary, new: str) -> None:
    for _, token in sorted(source.get_index_to_token_vocabulary(old).items()):
        target.add_token_to_namespace(token, new)


def joint_vocabulary(members: dict[str, Vocabulary]) -> Vocabulary:
    joint = Vocabulary()
    for name, vocab in members.items():
        for namespace in vocab.get_namespaces():
            _copy_namespace(vocab, namespace, joint, f"{name}{_SEPARATOR}{namespace}")
    return joint


def _own_vocabulary(joint: Vocabulary, name: str) -> Vocabulary:
    vocab, prefix = Vocabulary(), name + _SEPARATOR
    for namespace in joint.get_namespaces():
        if namespace.startswith(prefix):
            _copy_namespace(joint, namespace, vocab, namespace.removeprefix(prefix))
    return vocab


class Member(nn.Module, FromParams):
    """Indexes the words afresh, so members need not share a vocabulary or even an indexer."""

    def __init__(
        self, vocab: Vocabulary, name: str, model: Lazy[Model], dataset_reader: DatasetReader
    ) -> None:
        super().__init__()
        self.model = model.construct(vocab=_own_vocabulary(vocab, name))
        self.reader = dataset_reader

    def forward(self, examples: Sequence[Example]) -> Any:
        """The member's scores."""
        fields = move_to_device(self.reader.batch(examples, self.model.vocab), self.model.device)
        return self.model.score(fields.pop("tokens", {}), fields.pop("examples"), **fields)
