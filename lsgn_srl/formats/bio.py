"""deep_srl's lines, one a predicate: ``index word word ... ||| tag tag ...``.

Lines with the same words and other predicates are one sentence, wherever they stand. The predicate
detector's lines, which have no index and the bare tags V and O, are read too.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from operator import attrgetter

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
    if not left or not left[0].isdecimal() or len(left[0]) > 9 or cut == len(cells):
        raise SrlError("expected a predicate's index, the words, ||| and the tags")
    if len(tags) != len(left) - 1:
        raise SrlError(f"{len(left) - 1} words but {len(tags)} tags")
    index, pieces = int(left[0]), list(bio.from_tags(tags))
    verb = [piece for piece in pieces if roles.is_verb(piece.role)]
    if verb and index < len(tags) and not any(piece.span.covers(index) for piece in verb):
        raise SrlError(f"the index is {index}, but B-V is at {verb[0].start}; words count from 0")
    return Sentence(tuple(left[1:]), (Frame.from_pieces(index, pieces),), origin=line.place), False


def read(lines: Iterable[Line]) -> Iterator[Sentence]:
    """A sentence that occurs twice has each predicate twice, and stays two."""
    sentences: list[Sentence] = []
    by_words: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for line in lines:
        text = line.text.strip()
        if not text or (text.startswith("#") and SEPARATOR not in text):
            continue
        with line.blamed():
            sentence, whole = _parse(line)
        earlier = [] if whole else by_words[sentence.words]
        lacking = (
            n for n in reversed(earlier) if sentence.predicates[0] not in sentences[n].predicates
        )
        if (number := next(lacking, None)) is None:
            earlier.append(len(sentences))
            sentences.append(sentence)
        else:
            frames = sorted(sentences[number].frames + sentence.frames, key=attrgetter("predicate"))
            sentences[number] = replace(sentences[number], frames=tuple(frames))
    yield from sentences


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        for frame in sentence.frames:
            tags = bio.to_tags(frame, len(sentence))
            columns.check_cells(sentence, {*sentence.words, *tags})
            yield " ".join([str(frame.predicate), *sentence.words, SEPARATOR, *tags]) + "\n"
