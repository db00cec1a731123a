"""A person's corrections: from the page's file, from an edited table, or from any corpus."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from lsgn_srl.extraction.queries.spreadsheets import spreadsheet_rows
from lsgn_srl.formats.json_values import optional_field, records
from lsgn_srl.io import files
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.structures import Frame, Sentence
from lsgn_srl.structures.example import Example


class Corrected(NamedTuple):
    """A sentence with the model's own frames, and what a person says of some of its words."""

    sentence: Sentence
    #: By the predicate's index: the right frame, or ``None`` where there is none.
    given: dict[int, Frame | None]

    @property
    def merged(self) -> Sentence:
        frames = {frame.predicate: frame for frame in self.sentence.frames} | self.given
        return replace(self.sentence, frames=tuple(f for _, f in sorted(frames.items()) if f))

    def holds_in(self, answer: Sequence[Frame]) -> dict[int, bool]:
        """For each predicate that was given, whether an answer has it right."""
        found = {frame.predicate: frame for frame in answer}
        return {index: _agrees(frame, found.get(index)) for index, frame in self.given.items()}


def _agrees(given: Frame | None, found: Frame | None) -> bool:
    if given is None or found is None:
        return not any(frame.arguments for frame in (given, found) if frame)
    chances = [frame.happened for frame in (given, found) if frame.happened is not None]
    has_sense = None in (given.roleset, found.roleset) or given.roleset == found.roleset
    return given.arguments == found.arguments and has_sense and len({c >= 0.5 for c in chances}) < 2


def placed_records(path: PathLike, encoding: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """The rows of a table or of JSON lines, with their places. Other files have none."""
    suffix = files.suffix_of(path)
    if suffix in (".csv", ".tsv", ".xlsx"):
        yield from spreadsheet_rows(path, encoding)
    elif suffix in (".jsonl", ".json"):
        yield from ((line.place, row) for line, row in records(files.read_lines(path, encoding)))
    elif suffix == ".parquet":
        import pyarrow.parquet

        rows = enumerate(pyarrow.parquet.read_table(path).to_pylist(), 1)
        yield from ((f"{path}:{number}", row) for number, row in rows)


def kind_of_corrections(path: PathLike, encoding: str) -> str | None:
    """``table`` for one that `extract` wrote, and ``page`` for the page's file."""
    for _, first in islice(placed_records(path, encoding), 1):
        if {"sentence", "predicate"} <= {name.lower() for name in first}:
            return "table"
        return "page" if first.get("partial") else None
    return None


def from_sentences(engine: Engine, sentences: Sequence[Sentence]) -> list[Corrected]:
    """What a given frame leaves open, such as its sense or its particle, stays the model's."""
    found = []
    for given, reading in zip(sentences, engine.read([*map(Example, sentences)]), strict=True):
        own = {frame.predicate: frame for frame in reading.frames}
        frames: dict[int, Frame | None] = {}
        for frame in given.frames:
            old = own.get(frame.predicate, frame)
            verb = old.verb if frame.verb == Frame.bare(frame.predicate).verb else frame.verb
            if any(piece.span.overlaps(a.span) for piece in verb for a in frame.arguments):
                verb = frame.verb
            sense = frame if frame.lemma else old
            frames[frame.predicate] = replace(
                frame, verb=verb, lemma=sense.lemma, sense=sense.sense
            )
        found.append(Corrected(Sentence(given.words, reading.frames), frames))
    return found


def with_removals(corrected: list[Corrected], path: PathLike, encoding: str) -> list[Corrected]:
    """The page's file also lists, for each sentence, the words that are no predicates."""
    for item, (line, record) in zip(
        corrected, records(files.read_lines(path, encoding)), strict=True
    ):
        with line.blamed():
            item.given.update(dict.fromkeys(optional_field(record, "removed", list[int]) or ()))
    return corrected


def changed_share(before: Iterable[Sentence], after: Iterable[Sentence]) -> float:
    """Of the arguments in two labellings of the same sentences, the share that is in only one."""
    one, two = (
        {
            (n, f.predicate, a)
            for n, s in enumerate(sentences)
            for f in s.frames
            for a in f.arguments
        }
        for sentences in (before, after)
    )
    return len(one ^ two) / max(1, len(one) + len(two))
