"""The rows of `lsgn-srl extract`, from Python."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from lsgn_srl.api.loading import load
from lsgn_srl.documents.reading import Document, input_files, read_documents
from lsgn_srl.documents.tables import TableReader, as_text
from lsgn_srl.events.extractor import Tally, extract_rows, raise_error
from lsgn_srl.events.rows import Row, RowMaker
from lsgn_srl.events.writers import arrow_schema
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import UTF_8, PathLike
from lsgn_srl.labelling.engine import word_classes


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
        **settings: Any,
    ) -> None:
        self.engine = load(model, **settings).engine
        self._maker = RowMaker(rows, word_classes(only, self.engine.backend), min_score)
        self._text_column, self._id_column, self._on_error = text_column, id_column, on_error

    @property
    def columns(self) -> list[str]:
        return list(self._maker.columns)

    def _rows(self, read: Iterable[Document | SrlError]) -> Iterator[Row]:
        tally = Tally(self._on_error)
        return extract_rows(self.engine, self._maker, tally.good(read), tally)

    def from_files(self, *paths: PathLike, encoding: str = UTF_8) -> Iterator[Row]:
        """The rows of files and folders."""
        tables = TableReader(self._text_column, self._id_column, encoding)
        return self._rows(read_documents(input_files(paths)[0], tables))

    def from_texts(self, texts: Iterable[Any], ids: Iterable[Any] | None = None) -> Iterator[Row]:
        """A missing text, ``None`` or NaN, has no rows. Without ``ids``, texts are numbered."""
        if isinstance(texts, str | os.PathLike):
            raise SrlError("from_texts takes several texts; put one in a list")
        pairs = enumerate(texts) if ids is None else zip(ids, texts, strict=True)
        named = ((as_text(id), as_text(text)) for id, text in pairs)
        return self._rows(Document.of(id, f"text {id}", text) for id, text in named)

    def __call__(self, batch: Mapping[str, Any]) -> Any:
        """A batch of Ray's ``map_batches`` or a DataFrame, to a PyArrow table of its rows."""
        import pyarrow

        names = getattr(batch, "column_names", None) or list(batch.keys())
        for name in filter(None, (self._text_column, self._id_column)):
            if name not in names:
                raise SrlError(f"no column {name!r}; the columns are {', '.join(map(str, names))}")
        ids = _values(batch[self._id_column]) if self._id_column else None
        rows = list(self.from_texts(_values(batch[self._text_column]), ids))
        return pyarrow.Table.from_pylist(rows, arrow_schema(self._maker.columns))


def _values(column: Any) -> list[Any]:
    """PyArrow finds the missing values of pandas and NumPy too."""
    import pyarrow

    is_arrow = isinstance(column, pyarrow.Array | pyarrow.ChunkedArray)
    return (column if is_arrow else pyarrow.array(column, from_pandas=True)).to_pylist()
