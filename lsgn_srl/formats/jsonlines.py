"""lsgn's documents, one a line.

``srl`` holds ``[predicate, start, end, role]`` for each sentence. Indices count from the start of
the document and ends are inclusive. A system's output, the flat ``predicted_srl``, is read in place
of ``srl`` where a line has it.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, groupby
from typing import Any

from lsgn_srl.formats.json_values import dump_line, field, optional_field, records
from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.structures import Argument, Frame, Sentence

_RELATION = tuple[int, int, int, str]


def _parse(record: dict[str, Any], origin: str) -> list[Sentence]:
    sentences = field(record, "sentences", list[list[str]])
    if "predicted_srl" in record:
        relations = field(record, "predicted_srl", list[_RELATION])
    else:
        relations = chain.from_iterable(field(record, "srl", list[list[_RELATION]]))
    starts = [0, *accumulate(map(len, sentences))]
    pieces: list[dict[int, list[Argument]]] = [defaultdict(list) for _ in sentences]
    for predicate, start, last, role in relations:
        if not 0 <= predicate < starts[-1]:
            raise SrlError(f"predicate {predicate} is outside the document's {starts[-1]} words")
        number = bisect_right(starts, predicate) - 1
        shift = starts[number]
        pieces[number][predicate - shift].append(Argument(role, start - shift, last + 1 - shift))
    limits.TOKENS.check(max(map(len, sentences), default=0))

    document = optional_field(record, "doc_key", str)
    name, _, part = (document or "").rpartition("_")
    has_part = name and part.isdecimal() and len(part) < 4
    return [
        Sentence(
            tuple(words),
            tuple(Frame.from_pieces(*item) for item in sorted(frames.items())),
            document=name if has_part else document,
            part=int(part) if has_part else 0,
            origin=origin,
        )
        for words, frames in zip(sentences, pieces, strict=True)
    ]


def read(lines: Iterable[Line]) -> Iterator[Sentence]:
    for line, record in records(lines):
        with line.blamed():
            sentences = _parse(record, line.place)
        yield from sentences


def write(sentences: Iterable[Sentence]) -> Iterator[str]:
    def key(item: tuple[int, Sentence]) -> str:
        number, sentence = item
        return f"{sentence.document}_{sentence.part}" if sentence.document else f"S{number}"

    for name, members in groupby(enumerate(sentences), key):
        words, relations, shift = [], [], 0
        for _, sentence in members:
            words.append(sentence.words)
            relations.append(
                [
                    [
                        shift + frame.predicate,
                        shift + piece.start,
                        shift + piece.end - 1,
                        piece.role,
                    ]
                    for frame in sentence.frames
                    # V is the only trace of a predicate without arguments.
                    for piece in frame.pieces or Frame.bare(frame.predicate).verb
                ]
            )
            shift += len(sentence)
        yield dump_line({"doc_key": name, "sentences": words, "srl": relations})
