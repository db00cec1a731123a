"""The field that carries an `Example` to the model."""

from allennlp.data import Instance
from allennlp.data.fields import MetadataField

from lsgn_srl.decoding.lexicon import lexicon_entry
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.syntax import constituents

ROLES = "role_labels"
SENSES = "sense_labels"
CATEGORIES = "category_labels"


class ExampleField(MetadataField):
    """Puts the gold labels in the vocabulary, but leaves them as strings.

    A role that only the test data has is then scored as missed, and is no error.
    """

    __slots__ = ()

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        sentence = self.metadata.sentence
        for frame in sentence.frames:
            for piece in frame.pieces:
                counter[ROLES][piece.role] += 1
            if frame.roleset:
                counter[SENSES][lexicon_entry(sentence.words[frame.predicate], frame.roleset)] += 1
        for category in (constituents(sentence) or {}).values():
            counter[CATEGORIES][category] += 1

    def human_readable_repr(self) -> object:
        return self.metadata.to_json()


def example_of(instance: Instance) -> Example:
    return instance.fields["examples"].metadata
