"""Keeping each file's text as it was read, so that offsets into a PDF can be followed."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import sha256
from pathlib import Path

from lsgn_srl.io import outputs
from lsgn_srl.io.files import PathLike
from lsgn_srl.structures.document import Document

SET_ASIDE_FOLDER = "_set_aside"
_NOT_IN_A_NAME = re.compile(r'[<>:"|?*\x00-\x1f]')
_ROW = re.compile(r".*:\d+")
_LONGEST_NAME = 200


def _name(part: str) -> str:
    name = _NOT_IN_A_NAME.sub("_", part) if part.strip(".") else "_"
    encoded = name.encode(errors="replace")
    return name if len(encoded) <= _LONGEST_NAME else name[:40] + sha256(encoded).hexdigest()[:16]


def saving_texts(
    documents: Iterable[Document], folder: PathLike, inputs: Sequence[PathLike]
) -> Iterator[Document]:
    """The text of ``a/b.pdf`` goes to ``a/b.pdf.txt`` in the folder, which no name can leave.

    What was set aside of it goes to the same name under `SET_ASIDE_FOLDER`.
    """
    sources = {os.path.realpath(path) for path in inputs}
    for document in documents:
        if not _ROW.fullmatch(document.place):
            *parents, name = map(_name, filter(None, re.split(r"[/\\]", document.id)))
            target = Path(folder, *parents, f"{name}.txt")
            own = [target] if os.path.realpath(target) in sources else []
            with outputs.writing(target, inputs=own) as stream:
                stream.write(document.text)
            aside = Path(folder, SET_ASIDE_FOLDER, *parents, f"{name}.txt")
            if document.set_aside:
                with outputs.writing(aside) as stream:
                    stream.writelines(
                        f"[{reason}]\n{text}\n\n" for reason, text in document.set_aside
                    )
            else:
                aside.unlink(missing_ok=True)
        yield document
