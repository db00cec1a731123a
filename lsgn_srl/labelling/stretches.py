"""A very long sentence as overlapping stretches, whose cost grows with its length alone.

Each word is answered from the stretch in which it has the most context. An encoder's window is
shorter than a stretch, so little is lost that the whole sentence would have given.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy

from lsgn_srl.labelling.word_pieces import overlapping
from lsgn_srl.structures import Argument, Frame, Sentence
from lsgn_srl.structures.columns import POINTER, Cells, Column
from lsgn_srl.structures.example import Example
from lsgn_srl.structures.reading import Reading
from lsgn_srl.structures.sentence import Name
from lsgn_srl.structures.trees import WordTree


class Stretch(NamedTuple):
    example: Example
    #: Where it starts in the sentence.
    start: int
    #: The words that it answers for, counted from its own start.
    owned: slice


def cut(example: Example, longest: int) -> list[Stretch]:
    """With a ``longest`` of 0, any sentence is one stretch."""
    words, given = example.sentence.words, example.predicates
    if not 0 < longest < len(words):
        whole = replace(example, labelled=False) if example.labelled else example
        return [Stretch(whole, 0, slice(0, len(words)))]
    stretches = []
    for seen, owned in overlapping(len(words), longest):
        predicates = given and tuple(p - seen.start for p in given if owned.covers(p))
        part = Example(
            Sentence(words[seen.start : seen.end]),
            predicates=predicates,
            wants_vectors=example.wants_vectors,
        )
        stretches.append(Stretch(part, seen.start, slice(*(end - seen.start for end in owned))))
    return stretches


def _moved(frame: Frame, shift: int) -> Frame:
    def moved(pieces: Iterable[Argument]) -> tuple[Argument, ...]:
        return tuple(
            replace(
                piece,
                start=piece.start + shift,
                end=piece.end + shift,
                head=None if piece.head is None else piece.head + shift,
            )
            for piece in pieces
        )

    return replace(
        frame,
        predicate=frame.predicate + shift,
        arguments=moved(frame.arguments),
        verb=moved(frame.verb),
        claim=frame.claim and frame.claim.moved(lambda word: word + shift),
    )


def _joined_cells(column: Column, stretches: Sequence[Stretch], parts: Sequence[Reading]) -> Cells:
    joined: list[Any] = []
    for (_, start, owned), found in zip(stretches, parts, strict=True):
        cells = found.columns[column][owned]
        joined += (
            [c if c is None else c + start for c in cells] if column.kind == POINTER else cells
        )
    return joined


def join(stretches: Sequence[Stretch], readings: Sequence[Reading]) -> Reading:
    if len(readings) == 1:
        return readings[0]
    if failed := [reading for reading in readings if reading.fault]:
        return failed[0]
    frames, tree, vectors, names = [], WordTree([], [], []), [], []
    for (_, start, owned), found in zip(stretches, readings, strict=True):
        frames += [
            _moved(f, start) for f in found.frames if owned.start <= f.predicate < owned.stop
        ]
        if found.tree is not None:
            tree.parents.extend(p if p < 0 else p + start for p in found.tree.parents[owned])
            tree.relations.extend(found.tree.relations[owned])
            tree.tags.extend(found.tree.tags[owned])
        if found.vectors is not None:
            vectors.append(found.vectors[owned])
        names += [
            Name(name.start + start, name.end + start, name.kind)
            for name in found.names or ()
            if owned.start <= name.start < owned.stop
        ]
    return Reading(
        tuple(frames),
        tree if tree.tags else None,
        numpy.concatenate(vectors) if vectors else None,
        None if readings[0].names is None else tuple(names),
        columns={c: _joined_cells(c, stretches, readings) for c in readings[0].columns},
    )
