"""Sentences with BIO tags for their names, and nothing else.

A file has JSON lines with ``words`` and ``names``, or one word a line with its tag in the last
column and a blank line after each sentence, as in CoNLL-2003.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

from lsgn_srl.formats.json_values import field, records
from lsgn_srl.io import files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import Line, PathLike
from lsgn_srl.structures import Sentence, names


def _sentence(words: list[str], tags: list[str], line: Line) -> Sentence:
    if len(words) != len(tags):
        raise SrlError(f'{len(words)} "words" but {len(tags)} "names"')
    return Sentence(tuple(words), names=names.from_tags(tags), origin=line.place)


def _from_json(lines: Iterable[Line]) -> Iterator[Sentence]:
    for line, record in records(lines):
        with line.blamed():
            yield _sentence(
                field(record, "words", list[str]), field(record, "names", list[str]), line
            )


def _from_columns(lines: Iterable[Line]) -> Iterator[Sentence]:
    kept = (line for line in lines if not line.text.startswith("-DOCSTART-"))
    for is_blank, group in groupby(kept, lambda line: not line.text.strip()):
        if not is_blank:
            block = list(group)
            rows = [line.text.split() for line in block]
            with block[0].blamed():
                yield _sentence([row[0] for row in rows], [row[-1] for row in rows], block[0])


def read_names(path: PathLike, encoding: str) -> Iterator[Sentence]:
    is_json = files.suffix_of(path) in (".json", ".jsonl", ".ndjson")
    return (_from_json if is_json else _from_columns)(files.read_lines(path, encoding))
