"""From the span graph's scores to frames, the same for every backend."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from lsgn_srl.decoding.names import decode_names
from lsgn_srl.decoding.span_graph.columns import claim_at, decode_columns, tree_of
from lsgn_srl.decoding.span_graph.inputs import Arrays, GraphSettings
from lsgn_srl.decoding.span_graph.span_dp import Candidate, best_arguments
from lsgn_srl.language.english.meanings import explain, permits
from lsgn_srl.language.english.rolesets import inventory
from lsgn_srl.structures import Argument, Frame, own_columns, roles, trees
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.pairs import Pair
from lsgn_srl.structures.reading import Reading
from lsgn_srl.structures.sentence import split_roleset
from lsgn_srl.structures.stance import Claim
from lsgn_srl.structures.syntax import WORD_CLASSES, class_of_tag

#: The largest of the outputs, which only `Example.wants_vectors` asks for.
VECTORS = "word_vectors"
# The roles can overturn the best sense in favour of one of the next best.
_SENSES_WEIGHED = 3

_Trees = Sequence[trees.WordTree | None]


class _Sense(NamedTuple):
    """What a roleset gives each frame that has it."""

    lemma: str | None = None
    sense: str | None = None
    gloss: str | None = None


class _Predicate(NamedTuple):
    """What the network says of one word in the beam of predicates."""

    row: int
    slot: int
    position: int
    score: float
    sense_scores: Sequence[float]
    word_class: str | None


def _probabilities(scores: NDArray[Any]) -> NDArray[Any]:
    """The softmax over the roles and the null label, which scores 0. Shape: (pairs, roles)"""
    best = scores.max(1, keepdims=True).clip(min=0)
    weights = numpy.exp(scores - best)
    return weights / (weights.sum(1, keepdims=True) + numpy.exp(-best))


def _pairs(settings: GraphSettings, outputs: Arrays, row: int) -> tuple[Pair, ...]:
    """As the network gives them, before ``null_score``."""
    is_own = outputs["pairs"][:, 0] == row
    places, scores = outputs["pairs"][is_own].tolist(), outputs["pair_scores"][is_own]
    predicates = outputs["predicates"][row].tolist()
    return tuple(
        Pair(predicates[slot], start, end, dict(zip(settings.roles, found, strict=True)))
        for (_, slot, start, end), found in zip(
            places, _probabilities(scores).tolist(), strict=True
        )
    )


def _is_bare(outputs: Arrays, scores: NDArray[Any], parses: _Trees) -> NDArray[numpy.bool_]:
    """Whether a pair's predicate is a main verb that would get no argument. Shape: (pairs,)"""
    rows, slots = outputs["pairs"][:, :2].T
    is_verb = [
        [tree is not None and tree.tags[word] == "VERB" for word in words]
        for tree, words in zip(parses, outputs["predicates"].tolist(), strict=True)
    ]
    is_bare = numpy.array(is_verb) & (outputs["predicate_probabilities"] > 0.5)  # (batch, slots)
    is_kept = (scores > 0).any(1)
    is_bare[rows[is_kept], slots[is_kept]] = False
    return is_bare[rows, slots]


def _offers(
    settings: GraphSettings, outputs: Arrays, parses: _Trees
) -> dict[tuple[int, int], list[Candidate]]:
    """For each sentence and predicate slot, the labelled spans that beat the null label."""
    scores = outputs["pair_scores"] - numpy.float32(settings.null_score)  # (pairs, roles)
    probabilities = _probabilities(scores)
    if settings.bare_verb_discount:
        is_main = numpy.array([roles.number(role) in (0, 1) for role in settings.roles])
        is_bare = _is_bare(outputs, scores, parses)
        scores += settings.bare_verb_discount * numpy.outer(is_bare, is_main)
    pair, role = (scores > 0).nonzero()
    rows, slots, starts, ends = outputs["pairs"][pair].T.tolist()
    names = map(settings.roles.__getitem__, role.tolist())
    columns = starts, ends, names, scores[pair, role].tolist(), probabilities[pair, role].tolist()
    offers = defaultdict(list)
    for place, offer in zip(zip(rows, slots, strict=True), map(Candidate, *columns), strict=True):
        offers[place].append(offer)
    return offers


def _sense_and_arguments(
    settings: GraphSettings,
    names: Sequence[str],
    scores: Sequence[float],
    offers: Sequence[Candidate],
) -> tuple[str, list[Candidate]]:
    """The roleset and arguments of the highest total score, with no role that the roleset lacks."""
    if bonus := settings.unseen_roleset_bonus:
        trained = settings.trained_rolesets
        scores = [s + bonus * (n not in trained) for s, n in zip(scores, names, strict=False)]
    ranked = sorted(range(len(names)), key=scores.__getitem__, reverse=True) if names[1:] else [0]
    weighed: list[tuple[float, str, list[Candidate]]] = []
    for option in ranked[:_SENSES_WEIGHED]:
        name = names[option]
        allowed = [c for c in offers if permits(name, c.role)] if settings.propbank else offers
        chosen = best_arguments(allowed, unique_core_roles=settings.unique_core_roles)
        is_last = len(allowed) == len(offers)  # A lesser sense cannot allow more.
        if is_last and not weighed:
            return name, chosen
        weighed.append((scores[option] + sum(c.score for c in chosen), name, chosen))
        if is_last:
            break
    return max(weighed, key=lambda entry: entry[0])[1:]


@lru_cache(maxsize=4096)
def _verb(index: int, *particles: tuple[int, int]) -> tuple[Argument, ...]:
    """Pieces that touch are joined. V starts at the predicate, and the others are C-V."""
    runs: list[list[int]] = []
    for start, end in sorted([(index, index + 1), *particles]):
        if runs and runs[-1][1] == start != index:
            runs[-1][1] = end
        else:
            runs.append([start, end])
    return tuple(
        Argument(roles.VERB if start == index else roles.PARTICLE, start, end)
        for start, end in runs
    )


@lru_cache(maxsize=50_000)
def _sense(roleset: str | None, propbank: bool) -> _Sense:
    known = inventory().get(roleset) if propbank else None
    return (
        _Sense(**split_roleset(roleset), gloss=known and known.gloss or None)
        if roleset
        else _Sense()
    )


def _stance(
    outputs: Arrays, found: _Predicate, word_class: str | None, tree: trees.WordTree | None
) -> tuple[Claim | None, float | None]:
    """The frame's claim and its ``happened``, as far as the model has a head for them."""
    if own_columns.STANCE.name in outputs and word_class != "other":
        return claim_at(outputs, found.row, found.position, tree)
    if own_columns.HAPPENED.name in outputs and word_class in ("verb", None):
        return None, float(outputs[own_columns.HAPPENED.name][found.row, found.position])
    return None, None


def _frame(
    settings: GraphSettings,
    outputs: Arrays,
    words: Sequence[str],
    tree: trees.WordTree | None,
    offers: Sequence[Candidate],
    found: _Predicate,
) -> Frame:
    _, _, position, score, sense_scores, word_class = found
    if tree and not word_class:
        word_class = class_of_tag(tree.tags[position])
    senses, roleset = settings.senses, None
    if senses is None:
        chosen = best_arguments(offers, unique_core_roles=settings.unique_core_roles)
    else:
        names = senses.names(words, position) or [senses.guess(words[position], word_class)]
        roleset, chosen = _sense_and_arguments(settings, names, sense_scores, offers)
    arguments, particles = [], []
    for start, end, role, _, probability in chosen:
        score = max(score, probability)
        if role == roles.PARTICLE:
            particles.append((start, end))
            continue
        meaning, verbnet = explain(roleset, role) if settings.propbank else (None, None)
        head = trees.head_of(start, end, tree) if tree else None
        arguments.append(Argument(role, start, end, probability, meaning, verbnet, head))
    lemma, sense, gloss = _sense(roleset, settings.propbank)
    claim, happened = _stance(outputs, found, word_class, tree)
    return Frame(
        position,
        tuple(arguments),
        _verb(position, *particles),
        lemma=lemma,
        sense=sense,
        score=score,
        pos=word_class,
        gloss=gloss,
        happened=happened,
        claim=claim,
    )


def _predicates(
    settings: GraphSettings,
    outputs: Arrays,
    examples: Sequence[Example],
    offered: Iterable[tuple[int, int]],
) -> Iterator[_Predicate]:
    """The words that get a frame, in reading order."""
    indices = outputs["predicates"]  # (batch, slots), with -1 in an empty slot
    confidences = outputs["predicate_probabilities"] * settings.scores_predicates
    confidences[[settings.given(example) is not None for example in examples]] = 1.0
    is_frame = (indices >= 0) & (confidences > 0.5)
    is_frame[tuple(numpy.array([*offered], int).reshape(-1, 2).T)] = True
    rows, slots = is_frame.nonzero()
    order = numpy.lexsort((indices[rows, slots], rows))
    rows, slots = rows[order], slots[order]
    positions, unknown = indices[rows, slots], [None] * len(rows)
    return map(
        _Predicate,
        rows.tolist(),
        slots.tolist(),
        positions.tolist(),
        confidences[rows, slots].tolist(),
        outputs["sense_scores"][rows, slots].tolist() if "sense_scores" in outputs else unknown,
        [WORD_CLASSES[c] for c in outputs["classes"][rows, slots].tolist()]
        if "classes" in outputs
        else unknown,
    )


def decode_graph(
    settings: GraphSettings, outputs: Arrays, examples: Sequence[Example]
) -> list[Reading]:
    """``outputs`` is what the network's `summarise` gives, with or without the word vectors."""
    lengths = [len(example) for example in examples]
    columns = decode_columns(settings.columns, outputs, lengths)
    parses = [*map(tree_of, columns)]
    offers = _offers(settings, outputs, parses)
    batch: list[list[Frame]] = [[] for _ in examples]
    for found in _predicates(settings, outputs, examples, offers):
        words, own = examples[found.row].sentence.words, offers.get((found.row, found.slot), ())
        batch[found.row].append(_frame(settings, outputs, words, parses[found.row], own, found))
    name_tags = outputs.get(own_columns.NAMES.name)
    names = None if name_tags is None else decode_names(name_tags, lengths)
    return [
        Reading(
            tuple(batch[row]),
            parses[row],
            vectors=outputs[VECTORS][row, : lengths[row]] if VECTORS in outputs else None,
            names=names[row] if names else None,
            pairs=() if example.least_role_score is None else _pairs(settings, outputs, row),
            columns=columns[row],
        )
        for row, example in enumerate(examples)
    ]
