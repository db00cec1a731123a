"""From the span graph's scores to frames, the same for every backend."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from lsgn_srl.decoding.names import decode_names
from lsgn_srl.decoding.span_graph.inputs import Arrays, GraphSettings
from lsgn_srl.decoding.span_graph.span_dp import Candidate, best_arguments
from lsgn_srl.language.english.meanings import explain, permits
from lsgn_srl.language.english.rolesets import inventory
from lsgn_srl.structures import Argument, Frame, Sentence, roles, trees
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.pairs import Pair
from lsgn_srl.structures.reading import Reading
from lsgn_srl.structures.sentence import split_roleset
from lsgn_srl.structures.syntax import WORD_CLASSES, class_of_tag

# The roles can overturn the best sense in favour of one of the next best.
_SENSES_WEIGHED = 3


class _Predicate(NamedTuple):
    """One slot of the predicate beam."""

    position: int
    confidence: float
    offers: Sequence[Candidate]
    sense_scores: Sequence[float]
    word_class: str | None
    happened: float | None


def _tree(outputs: Arrays, row: int, length: int) -> trees.WordTree | None:
    if "parents" not in outputs:
        return None
    parents, relations, tags = (
        outputs[name][row, :length].tolist() for name in trees.WordTree._fields
    )
    return trees.WordTree(
        [-1 if parent == word else parent for word, parent in enumerate(parents)],
        [trees.RELATION_NAMES[relation] for relation in relations],
        [trees.TAG_NAMES[tag] for tag in tags],
    )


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


def _offers(settings: GraphSettings, outputs: Arrays) -> dict[tuple[int, int], list[Candidate]]:
    """For each sentence and predicate slot, the labelled spans that beat the null label."""
    scores = outputs["pair_scores"] - numpy.float32(settings.null_score)  # (pairs, roles)
    probabilities = _probabilities(scores)
    pair, role = (scores > 0).nonzero()
    columns = outputs["pairs"][pair], role, scores[pair, role], probabilities[pair, role]
    offers = defaultdict(list)
    for (row, slot, start, end), label, score, probability in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        offers[row, slot].append(Candidate(start, end, settings.roles[label], score, probability))
    return offers


def _sense_and_arguments(
    settings: GraphSettings, names: Sequence[str], predicate: _Predicate
) -> tuple[str, list[Candidate]]:
    """The roleset and arguments of the highest total score, with no role that the roleset lacks."""
    scored = [
        (score + settings.unseen_roleset_bonus * (name not in settings.trained_rolesets), name)
        for score, name in zip(predicate.sense_scores, names, strict=False)
    ]
    ranked = sorted(scored, key=lambda pair: -pair[0])
    weighed = []
    for score, name in ranked[:_SENSES_WEIGHED]:
        offers = [c for c in predicate.offers if not settings.propbank or permits(name, c.role)]
        chosen = best_arguments(offers, unique_core_roles=settings.unique_core_roles)
        weighed.append((score + sum(candidate.score for candidate in chosen), name, chosen))
        if len(offers) == len(predicate.offers):
            break  # A lesser sense cannot allow more.
    return max(weighed, key=lambda entry: entry[0])[1:]


def _verb(index: int, particles: Sequence[Candidate]) -> tuple[Argument, ...]:
    """Pieces that touch are joined. The first is V and the others are C-V, as in the corpora."""
    runs: list[list[int]] = []
    for start, end in sorted([(index, index + 1), *((c.start, c.end) for c in particles)]):
        if runs and runs[-1][1] == start:
            runs[-1][1] = end
        else:
            runs.append([start, end])
    return tuple(
        Argument(roles.PARTICLE if n else roles.VERB, start, end)
        for n, (start, end) in enumerate(runs)
    )


def _frame(
    settings: GraphSettings, sentence: Sentence, tree: trees.WordTree | None, predicate: _Predicate
) -> Frame:
    senses, roleset = settings.senses, None
    if senses is None:
        chosen = best_arguments(predicate.offers, unique_core_roles=settings.unique_core_roles)
    else:
        names = senses.names(sentence.words, predicate.position) or [
            senses.guess(sentence.words[predicate.position], predicate.word_class)
        ]
        roleset, chosen = _sense_and_arguments(settings, names, predicate)
    known = inventory().get(roleset) if settings.propbank else None
    arguments = []
    for start, end, role, _, probability in chosen:
        if role != roles.PARTICLE:
            meanings = explain(roleset, role) if settings.propbank else (None, None)
            head = trees.head_of(start, end, tree) if tree else None
            arguments.append(Argument(role, start, end, probability, *meanings, head=head))
    return Frame(
        predicate.position,
        tuple(arguments),
        _verb(predicate.position, [c for c in chosen if c.role == roles.PARTICLE]),
        **(split_roleset(roleset) if roleset else {}),
        score=max([predicate.confidence, *(candidate.probability for candidate in chosen)]),
        pos=predicate.word_class,
        gloss=known.gloss if known and known.gloss else None,
        happened=predicate.happened if predicate.word_class in ("verb", None) else None,
    )


def decode_graph(
    settings: GraphSettings, outputs: Arrays, examples: Sequence[Example]
) -> list[Reading]:
    """``outputs`` is what the network's `summarise` gives."""
    offers = _offers(settings, outputs)
    indices = outputs["predicates"]  # (batch, slots), with -1 in an empty slot
    confidences = outputs["predicate_probabilities"] * settings.scores_predicates
    confidences[[settings.given(example) is not None for example in examples]] = 1.0
    is_frame = (indices >= 0) & (confidences > 0.5)
    for place in offers:
        is_frame[place] = True

    batch: list[list[Frame]] = [[] for _ in examples]
    found = [_tree(outputs, row, len(example)) for row, example in enumerate(examples)]
    for row, slot in numpy.argwhere(is_frame).tolist():
        place, position, tree = (row, slot), int(indices[row, slot]), found[row]
        word_class = class_of_tag(tree.tags[position]) if tree else None
        predicate = _Predicate(
            position,
            float(confidences[place]),
            offers.get(place, ()),
            outputs["sense_scores"][place].tolist() if "sense_scores" in outputs else (),
            WORD_CLASSES[outputs["classes"][place]] if "classes" in outputs else word_class,
            float(outputs["happened"][row, position]) if "happened" in outputs else None,
        )
        batch[row].append(_frame(settings, examples[row].sentence, tree, predicate))
    lengths = [len(example) for example in examples]
    names = decode_names(outputs["names"], lengths) if "names" in outputs else None
    return [
        Reading(
            tuple(sorted(batch[row], key=lambda frame: frame.predicate)),
            found[row],
            outputs["word_vectors"][row, : len(example)],
            names[row] if names else None,
            () if example.least_role_score is None else _pairs(settings, outputs, row),
        )
        for row, example in enumerate(examples)
    ]
