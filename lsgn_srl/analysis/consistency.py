"""Constraint violations and agreement with syntax (He et al. 2017, Table 7)."""

from collections.abc import Iterable

from lsgn_srl.analysis.errors import Pairs
from lsgn_srl.decoding.constraints import CONSTRAINTS
from lsgn_srl.scoring.official import ratio
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.syntax import constituents


def violations(sentences: Iterable[Sentence]) -> dict[str, int]:
    """U, C and R, by the definitions that A* decodes with."""
    totals = dict.fromkeys(("unique_core_roles", "continuation", "reference"), 0)
    for sentence in sentences:
        for frame in sentence.frames:
            pieces = frame.pieces
            for name in totals:
                totals[name] += CONSTRAINTS[name](sentence, frame.predicate).count(pieces)
    return totals


def are_constituents(pairs: Pairs) -> list[bool]:
    """Whether each predicted span is a constituent, in the gold sentences that have a tree."""
    return [
        argument.span in tree
        for gold, predicted in pairs
        if predicted.frames and (tree := constituents(gold))
        for frame in predicted.frames
        for argument in frame.arguments
    ]


def constituent_agreement(pairs: Pairs) -> float:
    agreeing = are_constituents(pairs)
    return ratio(sum(agreeing), len(agreeing))
