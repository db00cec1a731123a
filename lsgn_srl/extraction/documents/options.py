"""What a user can say about how files are read."""

from dataclasses import dataclass

from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import UTF_8
from lsgn_srl.structures.document import Document

#: What a reader yields. After an error or a `Notice`, it goes on with the rest.
Read = Document | SrlError
#: What a file that is no table can have as metadata.
FILE_METADATA = ("title", "author", "date")


@dataclass(frozen=True)
class ReadOptions:
    text_column: str | None = None
    #: Without it, a row's id is its file and number.
    id_column: str | None = None
    encoding: str = UTF_8
    #: The columns, or the `FILE_METADATA`, to carry along.
    keep: tuple[str, ...] = ()
    keep_all: bool = False
    speaker_column: str | None = None
    #: When a row's text was written. A file that is no table has its own date.
    date_column: str | None = None
