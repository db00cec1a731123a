"""Between AllenNLP and the span graph's tensors: batches in; readings and metrics out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from allennlp.common import Lazy, Params
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors
from allennlp.nn import InitializerApplicator
from torch import Tensor, nn

from lsgn_srl.decoding.span_graph.decoder import VECTORS, decode_graph
from lsgn_srl.decoding.span_graph.inputs import GraphSettings, graph_inputs
from lsgn_srl.plugin.dataset_readers.example_field import ROLES
from lsgn_srl.plugin.models.base import Frames, SrlModel, labels_of
from lsgn_srl.plugin.models.span_graph import explaining, migration
from lsgn_srl.plugin.models.span_graph.heads import Head
from lsgn_srl.plugin.models.span_graph.options import Beams, GraphDecoding
from lsgn_srl.plugin.models.span_graph.proposers import Proposer
from lsgn_srl.plugin.models.span_graph.senses import SenseChooser
from lsgn_srl.plugin.models.span_graph.targets import GraphTargets
from lsgn_srl.plugin.models.span_graph.tensors import (
    RESERVED_NAMES,
    Forced,
    GraphInputs,
    GraphScores,
    Words,
    summarise,
)
from lsgn_srl.plugin.modules.transfer import on_device, on_host
from lsgn_srl.plugin.training.metric import ShareMetric
from lsgn_srl.structures import roles
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading


@dataclass
class Scored:
    scores: GraphScores
    inputs: GraphInputs
    targets: GraphTargets | None
    #: Kept once they are decoded.
    readings: list[Reading] | None = None


class GraphModel(SrlModel[Scored]):
    """All of a span graph that is not the paper's subject."""

    beams: Beams
    losses: nn.ModuleList
    proposer: Proposer
    senses: SenseChooser
    settings: GraphSettings

    @classmethod
    def from_params(cls, params: Params, *arguments: Any, **extras: Any) -> Any:
        params.params = migration.in_parts(params.as_dict(quiet=True))
        return super().from_params(params, *arguments, **extras)

    def _load_from_state_dict(self, state: dict[str, Any], prefix: str, *rest: Any) -> None:
        migration.rename_weights(state, prefix)
        super()._load_from_state_dict(state, prefix, *rest)

    def initialise(self, initializer: InitializerApplicator) -> None:
        for _, one in initializer._initializers:  # `pretrained` has loaded a file's weights.
            migration.rename_weights(getattr(one, "weights", {}))
        initializer(self)

    def known_roles(self, *, particles: bool) -> list[str]:
        """The particle goes first, since fine-tuning appends roles."""
        found = [role for role in labels_of(self.vocab, ROLES) if not roles.is_verb(role)]
        if not found:
            raise ConfigurationError("the training data has no arguments to learn from")
        return [roles.PARTICLE, *found] if particles else found

    def mount(self, heads: Mapping[str, Lazy[Head]], context_dim: int) -> None:
        """Each head's weights are named by its key, so that a config's patterns can find them."""
        self._head_keys, self.head_metric = sorted(heads), ShareMetric()
        taken = set(RESERVED_NAMES)
        for key in self._head_keys:
            if hasattr(self, key):
                raise ConfigurationError(f"a head cannot have the key {key!r}; the model has it")
            head = heads[key].construct(context_dim=context_dim)
            self.add_module(key, head)
            for name in (column.name for column in head.columns):
                if name in taken:
                    raise ConfigurationError(
                        f"the head {key!r} has a column {name!r}, a taken name"
                    )
                taken.add(name)

    @property
    def heads(self) -> list[Head]:
        return [getattr(self, key) for key in self._head_keys]

    def drop_silent_heads(self) -> list[str]:
        """Removes those without columns, which only training reads. Returns their keys."""
        silent = [key for key in self._head_keys if not getattr(self, key).columns]
        for key in silent:
            self._head_keys.remove(key)
            delattr(self, key)
        return silent

    def head_scores(self, words: Words) -> dict[str, Tensor]:
        return {name: found for head in self.heads for name, found in head.scores(words).items()}

    def settle(self, decoding: GraphDecoding, **paper: Any) -> None:
        """Gathers from the parts what the decoder, and so an export, must know."""
        self.settings = GraphSettings(
            roles=self.roles,
            lexicon=self.senses.entries,
            propbank=self.senses.is_propbank,
            unseen_roleset_bonus=self.senses.unseen_bonus,
            proposals_per_word=self.proposer.per_word,
            extra_beam_slots=self.beams.extra_slots,
            least_predicate_probability=self.beams.least_predicate_probability,
            scores_predicates=any(loss.scores_predicates for loss in self.losses),
            columns=tuple(column for head in self.heads for column in head.columns),
            **vars(decoding),
            **paper,
        )
        self.needs_predicates = self.settings.gold_predicates
        self.longest_stretch = decoding.longest_stretch
        self.gives_word_classes = self.settings.gives_word_classes
        self.gives_claims = self.settings.gives_claims

    def score_tensors(
        self, tokens: TextFieldTensors, inputs: GraphInputs, forced: Forced | None = None
    ) -> GraphScores:
        raise NotImplementedError

    def score(self, tokens: TextFieldTensors, examples: Sequence[Example], **fields: Any) -> Scored:
        arrays = graph_inputs(self.settings, examples)
        inputs = GraphInputs(**on_device(arrays, self.device), fields=fields)
        if self.training or examples[0].focus is not None:
            inputs = inputs._replace(least_predicate=None)
        targets = forced = None
        if all(example.labelled for example in examples):
            targets = GraphTargets(examples, self.settings, self.device)
            if self.training and self.beams.keep_gold:
                forced = Forced(targets.is_predicate, targets.is_argument)
        if examples[0].focus is not None:
            forced = explaining.forced(examples[0], inputs)
        return Scored(self.score_tensors(tokens, inputs, forced), inputs, targets)

    def as_reported(self, loss: Tensor, examples: Sequence[Example]) -> Tensor:
        """The loss is a sum, as in the authors' code. Its value is given for one word."""
        return loss - loss.detach() + loss.detach() / sum(map(len, examples))

    def argument_loss(self, scored: Scored, example: Example) -> Tensor:
        return explaining.argument_loss(scored.scores, example, self.roles)

    def raw_scores(self, scored: Scored, example: Example) -> dict[str, Any]:
        return explaining.raw_scores(scored.scores, self.roles)

    def _readings(self, scored: Scored, examples: Sequence[Example]) -> list[Reading]:
        if scored.readings is None:
            outputs = summarise(scored.scores, scored.inputs.least_role, self.settings.columns)
            if not any(example.wants_vectors for example in examples):
                del outputs[VECTORS]
            scored.readings = decode_graph(self.settings, on_host(outputs), examples)
        return scored.readings

    def decode(self, scored: Scored, examples: Sequence[Example]) -> list[Frames]:
        return [reading.frames for reading in self._readings(scored, examples)]

    def read(self, scored: Scored, examples: Sequence[Example]) -> list[Reading]:
        """The frames are those of `decode`, which a subclass may change."""
        both = zip(self.decode(scored, examples), self._readings(scored, examples), strict=True)
        return [reading._replace(frames=frames) for frames, reading in both]

    def measure(self, example: Example, reading: Reading) -> None:
        super().measure(example, reading)
        for head in self.heads:
            self.head_metric(head.measure(example.sentence, reading))

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        found = super().get_metrics(reset)
        return found | self.head_metric.get_metric(reset) if found and reset else found
