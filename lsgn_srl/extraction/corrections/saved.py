"""The files that hold a person's corrections: the page's own, and edited tables."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from lsgn_srl.extraction.queries.spreadsheets import spreadsheet_rows
from lsgn_srl.formats.json_values import optional_field, records
from lsgn_srl.io import files
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.corrections import Corrected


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
    """``table`` for rows of events, and ``page`` for the frames that the page of 0.2 saved."""
    for _, first in islice(placed_records(path, encoding), 1):
        names = {name.lower() for name in first}
        if "sentence" in names and names & {"predicate", "action"}:
            return "table"
        return "page" if first.get("partial") else None
    return None


def with_removals(corrected: list[Corrected], path: PathLike, encoding: str) -> list[Corrected]:
    """A file of the page of 0.2 also lists, for each sentence, the words that are no predicates."""
    for item, (line, record) in zip(
        corrected, records(files.read_lines(path, encoding)), strict=True
    ):
        with line.blamed():
            item.given.update(dict.fromkeys(optional_field(record, "removed", list[int]) or ()))
    return corrected
