"""The rows of `lsgn-srl extract`, from Python."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from lsgn_srl.api.loading import load
from lsgn_srl.extraction.documents.folders import input_files
from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.extraction.documents.reading import read_files
from lsgn_srl.extraction.documents.settling import settled
from lsgn_srl.extraction.documents.tables.records import as_text
from lsgn_srl.extraction.documents.text import plain_document
from lsgn_srl.extraction.entities.aliases import read_aliases
from lsgn_srl.extraction.events.event import Row, chosen_columns
from lsgn_srl.extraction.events.pipeline import extract_rows
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.extraction.events.stance import WITHOUT_CLAIMS
from lsgn_srl.extraction.events.writers import arrow_schema, arrow_table
from lsgn_srl.extraction.jobs.tally import Tally
from lsgn_srl.io.errors import SrlError, SrlWarning, raise_error
from lsgn_srl.io.files import UTF_8, PathLike
from lsgn_srl.structures.dates import day_or_year
from lsgn_srl.structures.document import Document


class Extractor:
    """Turns documents into rows, each a dict with every column.

    Args:
        model: As the first argument of `lsgn_srl.load`, which also gets the other ``settings``.
        text_column, id_column: Where a table has its text and its ids.
        rows: ``"events"`` or ``"arguments"``.
        only: Keep only ``"verbs"``, ``"nouns"`` or ``"adjectives"``, or a list of those.
        min_score: Leave out rows that score less.
        on_error: Is given the `SrlError` of a bad file, row or sentence, and the rest is done. By
            default the error is raised.
        keep: A table's columns, or a file's ``title``, ``author`` and ``date``, for each row.
        speaker_column: Who "I" is in a row's text.
        date_column: When a row's text was written. A file that is no table has its own date.
        aliases: Short forms with what to count them as, or a table of ``alias`` and ``name``.
        columns: Only these, in this order. ``"plain"`` stands for those that a reader needs.
    """

    def __init__(
        self,
        model: PathLike | None = None,
        *,
        text_column: str = "text",
        id_column: str | None = None,
        rows: str = "events",
        only: str | Iterable[str] | None = None,
        min_score: float = 0.0,
        on_error: Callable[[SrlError], None] = raise_error,
        keep: str | Iterable[str] = (),
        speaker_column: str | None = None,
        aliases: PathLike | Mapping[str, str] | None = None,
        date_column: str | None = None,
        columns: str | Iterable[str] | None = None,
        **settings: Any,
    ) -> None:
        self.engine = load(model, only=only, **settings).engine
        if not self.engine.backend.gives_claims:
            warnings.warn(str(WITHOUT_CLAIMS), SrlWarning, stacklevel=2)
        self._maker = RowMaker(rows, self.engine.only, min_score, read_aliases(aliases))
        self._text_column, self._on_error = text_column, on_error
        self._options = ReadOptions(
            None if text_column == "text" else text_column,
            id_column,
            keep=(keep,) if isinstance(keep, str) else tuple(keep),
            speaker_column=speaker_column,
            date_column=date_column,
        )
        kept = dict.fromkeys(map(self._maker.kept_name, self._options.keep), object)
        #: The names of a row's cells, in their order.
        self.columns = list(chosen_columns(self._maker.columns | kept, columns))

    def _rows(self, read: Iterable[Read], workers: int | None = None) -> Iterator[Row]:
        tally, columns = Tally(self._on_error), self.columns
        known = settled(read, self.engine.settings.language, self.engine.backend.language)
        rows = extract_rows(self.engine, self._maker, tally.documents_among(known), tally, workers)
        if columns == list(self._maker.columns) and not self._options.keep:
            return rows
        return ({name: row.get(name) for name in columns} for row in rows)

    def from_files(self, *paths: PathLike, encoding: str = UTF_8) -> Iterator[Row]:
        """The rows of files and folders."""
        options = replace(self._options, encoding=encoding)
        return self._rows(read_files(input_files(paths)[0], options))

    def from_texts(self, texts: Iterable[Any], ids: Iterable[Any] | None = None) -> Iterator[Row]:
        """A missing text, ``None`` or NaN, has no rows. Without ``ids``, texts are numbered."""
        if isinstance(texts, str | os.PathLike):
            raise SrlError("from_texts takes several texts; put one in a list")
        return self._rows(_documents(texts, ids))

    def __call__(self, batch: Mapping[str, Any]) -> Any:
        """A batch of Ray's ``map_batches`` or a DataFrame, to a PyArrow table of its rows."""
        import pyarrow

        names = getattr(batch, "column_names", None) or list(batch.keys())
        options = self._options
        id, keep = options.id_column, options.keep
        speaker, date = options.speaker_column, options.date_column
        arrays = {}
        for name in filter(None, (self._text_column, id, speaker, date, *keep)):
            if name not in names:
                raise SrlError(f"no column {name!r}; the columns are {', '.join(map(str, names))}")
            arrays[name] = _as_array(batch[name])
        cells = {name: array.to_pylist() for name, array in arrays.items()}
        documents = (
            replace(
                document,
                metadata={name: cells[name][row] for name in keep},
                speaker=as_text(cells[speaker][row]) if speaker else None,
                date=day_or_year(cells[date][row]) if date else None,
            )
            for row, document in enumerate(
                _documents(cells[self._text_column], cells.get(id or ""))
            )
        )
        kept = [pyarrow.field(self._maker.kept_name(name), arrays[name].type) for name in keep]
        schema = pyarrow.schema([*arrow_schema(self._maker.columns), *kept])
        chosen = pyarrow.schema([*map(schema.field, self.columns)])
        # Whoever calls with batches has processes of their own.
        return arrow_table(list(self._rows(documents, workers=0)), chosen)


def _documents(texts: Iterable[Any], ids: Iterable[Any] | None) -> Iterator[Document]:
    for id, text in enumerate(texts) if ids is None else zip(ids, texts, strict=True):
        yield plain_document(as_text(id), f"text {as_text(id)}", as_text(text))


def _as_array(column: Any) -> Any:
    """PyArrow finds the missing values of pandas and NumPy too."""
    import pyarrow

    is_arrow = isinstance(column, pyarrow.Array | pyarrow.ChunkedArray)
    return column if is_arrow else pyarrow.array(column, from_pandas=True)
