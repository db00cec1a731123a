"""What the span graph's network needs to know of a batch beside its words, as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy
from numpy.typing import NDArray

from lsgn_srl.decoding.names import word_shapes
from lsgn_srl.decoding.senses import LearnedSenses, PropBankSenses
from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures import own_columns
from lsgn_srl.structures.columns import Column
from lsgn_srl.structures.example import Example

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class GraphSettings:
    """All of a span graph that is not its network. Its parts document the settings."""

    roles: Sequence[str]
    #: The training data's words with their rolesets; empty for a model that names no senses.
    lexicon: Sequence[str]
    propbank: bool
    gold_predicates: bool
    max_span_width: int
    proposals_per_word: float
    arguments_per_word: float
    predicates_per_word: float
    extra_beam_slots: int
    unique_core_roles: bool
    null_score: float
    #: Only the unary loss makes a predicate's score a probability.
    scores_predicates: bool
    unseen_roleset_bonus: float = 0.0
    least_predicate_probability: float = 0.0
    longest_stretch: int = 0
    bare_verb_discount: float = 0.0
    #: What its heads say of each word.
    columns: Sequence[Column] = ()

    @property
    def gives_word_classes(self) -> bool:
        return self.propbank or own_columns.TAGS in self.columns

    @property
    def gives_claims(self) -> bool:
        return own_columns.STANCE in self.columns

    @cached_property
    def trained_rolesets(self) -> frozenset[str]:
        return frozenset(entry.split(" ", 1)[1] for entry in self.lexicon)

    @cached_property
    def senses(self) -> LearnedSenses | PropBankSenses | None:
        if self.propbank:
            return PropBankSenses(self.lexicon)
        return LearnedSenses(self.lexicon) if self.lexicon else None

    def given(self, example: Example) -> tuple[int, ...] | None:
        """The predicates that take the beam's place."""
        return example.known_predicates if self.gold_predicates else example.predicates

    def beam_size(self, per_word: float, example: Example) -> int:
        return max(1, int(per_word * len(example))) + self.extra_beam_slots


def _filled_slots(sizes: Sequence[int], candidates: int) -> NDArray[numpy.bool_]:
    """Which slots of a beam each sentence may fill. Shape: (batch, slots)"""
    slots = min(max(1, *sizes), candidates)
    return numpy.arange(slots) < numpy.array(sizes)[:, None]


def graph_inputs(settings: GraphSettings, examples: Sequence[Example]) -> Arrays:
    """The fields of the network's `GraphInputs`."""
    length = max(map(len, examples))
    mask = _filled_slots([len(example) for example in examples], length)
    may_be_predicate = mask.copy()
    predicate_counts = []
    for row, example in enumerate(examples):
        if (given := settings.given(example)) is None:
            predicate_counts.append(settings.beam_size(settings.predicates_per_word, example))
        else:
            predicate_counts.append(len(given))
            may_be_predicate[row] = False
            may_be_predicate[row, list(given)] = True
    inputs: Arrays = {
        "mask": mask,
        "may_be_predicate": may_be_predicate,
        "predicate_room": _filled_slots(predicate_counts, length),
    }
    asked = (example.least_role_score for example in examples)
    least = settings.null_score - settings.bare_verb_discount
    floors = [least if floor is None else min(floor, least) for floor in asked]
    inputs["least_role"] = numpy.array(floors, numpy.float32)[:, None, None]
    if settings.columns:
        inputs["shapes"] = word_shapes([example.sentence.words for example in examples])
    if least := settings.least_predicate_probability:
        floors = [least if settings.given(example) is None else -1 for example in examples]
        inputs["least_predicate"] = numpy.array(floors, numpy.float32)[:, None]

    widest = length if settings.proposals_per_word else min(length, settings.max_span_width)
    spans = widest * length - widest * (widest - 1) // 2
    if settings.proposals_per_word:
        counts = [settings.beam_size(settings.proposals_per_word, example) for example in examples]
        inputs["proposal_room"] = _filled_slots(counts, spans)
        spans = inputs["proposal_room"].shape[1]
    counts = [settings.beam_size(settings.arguments_per_word, example) for example in examples]
    inputs["argument_room"] = _filled_slots(counts, spans)

    if settings.senses is not None:
        inputs |= settings.senses.arrays([example.sentence.words for example in examples])
    return inputs


def graph_overrides(decoding: Mapping[str, Any] | None) -> dict[str, Any]:
    """The settings that decoding options change. Those that only taggers have are refused."""
    if decoding and decoding.get("constraints") != {"unique_core_roles": "hard"}:
        raise SrlError("a span graph has one decoder, and only the constraint unique_core_roles")
    return {"unique_core_roles": True} if decoding else {}
