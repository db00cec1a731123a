"""A frame as the fields that other people's taggers take."""

from collections.abc import Sequence

from allennlp.common.checks import ConfigurationError
from allennlp.data import Instance
from allennlp.data.fields import MetadataField, SequenceLabelField, TextField

from lsgn_srl.structures import Sentence, bio


def tagger_instance(sentence: Sentence, tokens: TextField, names: Sequence[str]) -> Instance:
    """The indicator marks the predicate alone, as it must at prediction, and not all of V."""
    [frame] = sentence.frames
    tags = bio.to_tags(frame, len(sentence))
    indicator = [int(index == frame.predicate) for index in range(len(sentence))]
    metadata = {
        "words": list(sentence.words),
        "verb": sentence.words[frame.predicate],
        "verb_index": frame.predicate,
        "gold_tags": tags,
    }
    fields = {
        "tokens": tokens,
        "verb_indicator": SequenceLabelField(indicator, tokens),
        "tags": SequenceLabelField(tags, tokens),
        "metadata": MetadataField(metadata),
    }
    if "tokens" not in names or not fields.keys() >= set(names):
        raise ConfigurationError(f"tagger_fields must be tokens, and any of {list(fields)[1:]}")
    return Instance({name: fields[name] for name in names})
