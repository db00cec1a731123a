"""The rows of Hugging Face's ``conll2012_ontonotesv5``, a document or a sentence each.

They are read but not written. ``pos_tags`` holds class numbers, so tags come from ``parse_tree``.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lsgn_srl.formats.json_values import field, optional_field, records
from lsgn_srl.io import limits
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line
from lsgn_srl.structures import Frame, Sentence, bio, roles
from lsgn_srl.structures.syntax import tree_layers


def _word_column(record: dict[str, Any], name: str, length: int) -> list[Any]:
    column = optional_field(record, name, list[str | None]) or [None] * length
    if len(column) != length:
        raise SrlError(f'{length} "words" but {len(column)} "{name}"')
    return column


def _frames(record: dict[str, Any], length: int) -> Iterator[Frame]:
    lemmas = _word_column(record, "predicate_lemmas", length)
    senses = _word_column(record, "predicate_framenet_ids", length)
    taken: set[int] = set()
    for item in field(record, "srl_frames", list[dict]):
        tags = field(item, "frames", list[str])
        if len(tags) != length:
            raise SrlError(f'{length} "words" but {len(tags)} tags in "frames"')
        pieces = bio.from_tags(tags)
        verb = [i for piece in pieces if piece.role == roles.VERB for i in range(*piece.span)]
        if not (free := [index for index in verb if index not in taken]):
            raise SrlError("a frame has no V tag of its own")
        # Of a verb's several words, the predicate is the one that has a sense.
        predicate = next((index for index in free if senses[index]), free[0])
        taken.add(predicate)
        yield Frame.from_pieces(predicate, pieces, lemma=lemmas[predicate], sense=senses[predicate])


def _sentence(record: dict[str, Any], document: str | None, origin: str) -> Sentence:
    words = tuple(field(record, "words", list[str]))
    limits.TOKENS.check(len(words))
    frames = tuple(sorted(_frames(record, len(words)), key=lambda frame: frame.predicate))
    part = optional_field(record, "part_id", int) or 0
    sentence = Sentence(words, frames, document=document, part=part, origin=origin)
    if tree := optional_field(record, "parse_tree", str):
        with suppress(SrlError):  # Only the syntax features need a tree.
            return replace(sentence, layers=tree_layers(tree, len(words)))
    return sentence


def read(lines: Iterable[Line]) -> Iterator[Sentence]:
    for line, record in records(lines):
        with line.blamed():
            document = optional_field(record, "document_id", str)
            members = field(record, "sentences", list[dict]) if "sentences" in record else [record]
            sentences = [_sentence(member, document, line.place) for member in members]
        yield from sentences
