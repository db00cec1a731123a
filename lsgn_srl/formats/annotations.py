"""Annotations for a head's columns, as JSON lines. They say nothing of frames."""

from collections.abc import Iterator
from typing import Any

from lsgn_srl.formats.json_values import field, optional_field, records
from lsgn_srl.io import files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures import Sentence, own_columns
from lsgn_srl.structures.columns import UNKNOWN, Cells
from lsgn_srl.structures.stance import STANCES


def read_columns(path: PathLike, encoding: str) -> Iterator[Sentence]:
    """A line has ``words``, and under each column's name a list with one cell a word."""
    for line, record in records(files.read_lines(path, encoding)):
        with line.blamed():
            words = tuple(field(record, "words", list[str]))
            columns = {k: v for k, v in record.items() if isinstance(v, list) and k != "words"}
            for name, cells in columns.items():
                if len(cells) != len(words):
                    raise SrlError(f'{len(words)} "words" but {len(cells)} "{name}"')
        yield Sentence(words, columns=columns, origin=line.place)


def _word_at(sentence: Sentence, claim: dict[str, Any], key: str) -> int | None:
    """The first word that the span of characters under ``key`` touches."""
    if (span := optional_field(claim, key, tuple[int, int])) is None:
        return None
    for word, (start, end) in enumerate(sentence.offsets or ()):
        if start < span[1] and span[0] < end:
            return word
    raise SrlError(f'the "{key}" {list(span)} is at no word of the text')


def _claim_columns(sentence: Sentence, claims: list[dict[str, Any]]) -> dict[str, Cells]:
    stance, *pointers = (c.name for c in (own_columns.STANCE, own_columns.DOER, own_columns.SOURCE))
    columns: dict[str, Any] = {name: [UNKNOWN] * len(sentence) for name in (stance, *pointers)}
    for claim in claims:
        if (word := _word_at(sentence, claim, "predicate")) is None:
            raise SrlError('a claim needs its "predicate"')
        if stance in claim:
            if claim[stance] not in (*STANCES, None):
                raise SrlError(f'"stance" is one of {", ".join(STANCES)}, not {claim[stance]!r}')
            columns[stance][word] = claim[stance]
        for name in claim.keys() & pointers:
            columns[name][word] = _word_at(sentence, claim, name)
    return columns


def read_claims(path: PathLike, encoding: str, language: str) -> Iterator[Sentence]:
    """A line has the ``text`` of one sentence, and its ``claims``, whose spans count characters."""
    splitter = Splitter(language)
    for line, record in records(files.read_lines(path, encoding)):
        with line.blamed():
            sentence = splitter.sentence(field(record, "text", str))
            columns = _claim_columns(sentence, field(record, "claims", list[dict]))
        yield Sentence(sentence.words, columns=columns, origin=line.place)
