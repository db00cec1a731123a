"""A trained model with room for the roles and senses that new data brings."""

import copy
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model

from lsgn_srl.plugin.archives.loading import Loaded
from lsgn_srl.plugin.dataset_readers.example_field import ExampleField
from lsgn_srl.plugin.finetuning.drift import engine_of
from lsgn_srl.plugin.models.span_graph import SpanGraph
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example

# A new role starts this far below the one that it is most like, in each layer that has a bias.
_MARGIN = 1.0
_MOST_COMPARED = 1_000


def extended_vocabulary(vocab: Vocabulary, train: Sequence[Sentence]) -> Vocabulary:
    """New labels go after the old ones. Words stay as they are: new ones would have no vectors."""
    counter: dict[str, dict[str, int]] = defaultdict(Counter)
    for sentence in train:
        ExampleField(Example(sentence)).count_vocab_items(counter)
    extended = copy.deepcopy(vocab)
    for namespace, labels in counter.items():
        extended.add_tokens_to_namespace(list(labels), namespace)
    return extended


def _most_like(start: Loaded, train: Sequence[Sentence]) -> dict[str, str]:
    """For each role of the data, the one that the model most often gives the same words."""
    sample, votes = train[:_MOST_COMPARED], Counter[tuple[str, str]]()
    examples = [Example(s, predicates=s.predicates) for s in sample]
    for sentence, answer in zip(sample, engine_of(start).label(examples), strict=True):
        own = {(f.predicate, a.span): a.role for f in answer.frames for a in f.arguments}
        given = {(f.predicate, a.span): a.role for f in sentence.frames for a in f.arguments}
        votes.update((role, own[place]) for place, role in given.items() if place in own)
    return dict(pair for pair, _ in reversed(votes.most_common()))


def grown_model(start: Loaded, vocab: Vocabulary, folder: Path, train: Sequence[Sentence]) -> Any:
    """New labels are new rows. Each starts as the mean of the old, which cannot beat them all.

    A span graph's new role starts just below the old one that it stands in for. It is then learned
    by a small change, which leaves the other answers alone.
    """
    params = Params(start.config["model"]).duplicate()
    model = Model.from_params(vocab=vocab, params=params, serialization_dir=str(folder))
    old, like = start.model.state_dict(), {}
    if isinstance(start.model, SpanGraph) and model.roles != start.model.roles:
        like = {new: role for new, role in _most_like(start, train).items() if role in model.roles}
    for key, tensor in model.state_dict().items():
        if tensor.shape != old[key].shape:
            tensor[:] = old[key].mean(0)
            if like and (len(old[key]), len(tensor)) == (len(start.model.roles), len(model.roles)):
                for new in like.keys() & model.roles:
                    row = old[key][model.roles.index(like[new])]
                    tensor[model.roles.index(new)] = row if row.dim() else row - _MARGIN
        tensor[tuple(map(slice, old[key].shape))] = old[key]
    model.pronoun_scorer = start.model.pronoun_scorer
    return model
