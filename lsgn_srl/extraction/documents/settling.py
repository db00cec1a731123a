"""What only the whole input can say of a document: its language, and whether its id is new."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from lsgn_srl.extraction.documents.options import Read
from lsgn_srl.io.errors import Notice
from lsgn_srl.language.detection import DETECTED, ENGLISH, Neighbours, foreign_language, mismatch
from lsgn_srl.structures.document import Document

_BLOCKS_SEEN = 200
_ROW_OR_MESSAGE = re.compile(r"[:/]\d+$|^(text|document) .*")
_COUNT_ID = "INSERT INTO ids VALUES (?, 0) ON CONFLICT (id) DO UPDATE SET copy = copy + 1"


def _prose(document: Document) -> str:
    blocks = document.blocks[:: 1 + len(document.blocks) // _BLOCKS_SEEN]
    return "\n".join(document.text[block.start : block.end] for block in blocks)


def _with_languages(read: Iterable[Read], given: str | None, of_model: str) -> Iterator[Read]:
    warned, neighbours = set(), Neighbours()
    for item in read:
        if not isinstance(item, Document):
            yield item
        elif (language := given or of_model) == DETECTED:
            yield replace(item, language=neighbours.language_of(_prose(item)))
        elif language == ENGLISH and not given and (foreign := foreign_language(_prose(item))):
            if (source := (_ROW_OR_MESSAGE.sub("", item.place), foreign)) not in warned:
                warned.add(source)
                yield Notice(f"{item.place}: {mismatch(foreign)}")
            yield replace(item, language=foreign)
        else:
            yield replace(item, language=language)


def settled(read: Iterable[Read], given: str | None, of_model: str) -> Iterator[Read]:
    """A language that is ``given`` holds for all. An English model warns of each file once."""
    # A database without a name is a temporary file, so any number of ids fit.
    with closing(sqlite3.connect("", check_same_thread=False)) as seen:
        seen.execute("CREATE TABLE ids (id PRIMARY KEY, copy) WITHOUT ROWID")
        for item in _with_languages(read, given, of_model):
            if isinstance(item, Document) and item.id != item.place:
                seen.execute(_COUNT_ID, [item.id])
                [copy] = seen.execute("SELECT copy FROM ids WHERE id = ?", [item.id]).fetchone()
                item = replace(item, copy=copy) if copy else item
            yield item
