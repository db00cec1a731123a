"""deep_srl's lines, one a predicate: ``index word word ... ||| tag tag ...``.

Neighbouring lines with the same words and rising indices are one sentence. The predicate
detector's lines, which have no index and the bare tags V and O, are read too.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from lsgn_srl.formats import columns
from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.structures import Frame, Sentence, bio, roles

SEPARATOR = "|||"


def _parse(line: Line) -> tuple[Sentence, bool]:
    """The line's sentence, and whether the line holds all of its predicates."""
    cells = columns.split_cells(line.text)
    # Tags never look like the separator, but a word may.
    cut = max((i for i, cell in enumerate(cells) if cell == SEPARATOR), default=len(cells))
    left, tags = cells[:cut], cells[cut + 1 :]
    limits.TOKENS.check(len(left) - 1)
    if tags and len(tags) == len(left) and set(tags) <= {roles.VERB, bio.OUTSIDE}:
        frames = tuple(Frame.bare(index) for index, tag in enumerate(tags) if tag == roles.VERB)
        return Sentence(tuple(left), frames, origin=line.place), True
    if not left or not left[0].isdecimal() or len(left[0]) > 9:
        raise SrlError("expected a predicate's index, the words, ||| and the tags")
    if cut < len(cells) and len(tags) != len(left) - 1:
        raise SrlError(f"{len(left) - 1} words but {len(tags)} tags")
    frame = Frame.from_pieces(int(left[0]), bio.from_tags(tags))
    return Sentence(tuple(left[1:]), (frame,), origin=line.place), False


def read(lines: Iterable[Line]) -> Iterator[Sentence]:
    held: Sentence | None = None
    for line in lines:
        if not line.text.strip():
            continue
        with line.blamed():
            sentence, whole = _parse(line)
        if held is not None:
            if (
                not whole
                and held.words == sentence.words
                and held.predicates[-1:] < sentence.predicates
            ):
                sentence = replace(held, frames=held.frames + sentence.frames)
            else:
                yield held
        held = None if whole else sentence
        if whole:
            yield sentence
    if held is not None:
        yield held


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        for frame in sentence.frames:
            tags = bio.to_tags(frame, len(sentence))
            columns.check_cells(sentence, {*sentence.words, *tags})
            yield " ".join([str(frame.predicate), *sentence.words, SEPARATOR, *tags]) + "\n"
