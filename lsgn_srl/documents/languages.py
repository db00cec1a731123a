"""Giving each document its language."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from lsgn_srl.documents.options import Read
from lsgn_srl.io.errors import Notice
from lsgn_srl.language.detection import DETECTED, ENGLISH, foreign_language, language_of, mismatch
from lsgn_srl.structures.document import Document

_BLOCKS_SEEN = 40


def _prose(document: Document) -> str:
    middle = max(0, (len(document.blocks) - _BLOCKS_SEEN) // 2)
    blocks = document.blocks[middle : middle + _BLOCKS_SEEN]
    return "\n".join(document.text[block.start : block.end] for block in blocks)


def with_languages(read: Iterable[Read], given: str | None, of_model: str) -> Iterator[Read]:
    """A language that is ``given`` holds for all. An English model warns of each file once."""
    warned = set()
    for item in read:
        if not isinstance(item, Document):
            yield item
        elif (language := given or of_model) == DETECTED:
            yield replace(item, language=language_of(_prose(item)))
        elif language == ENGLISH and not given and (foreign := foreign_language(_prose(item))):
            if (source := (re.sub(r":\d+$|^text .*", "", item.place), foreign)) not in warned:
                warned.add(source)
                yield Notice(f"{item.place}: {mismatch(foreign)}")
            yield replace(item, language=foreign)
        else:
            yield replace(item, language=language)
