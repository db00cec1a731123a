import socket

import pytest

from lsgn_srl.extraction.documents.options import ReadOptions
from lsgn_srl.extraction.documents.reading import read_file
from lsgn_srl.language.prose import sentences_of
from lsgn_srl.language.splitter import Splitter

SPLITTER = Splitter("en")


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it fetched something"))

    def run(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_file(name, ReadOptions(**options)))

    return run


def seen(*documents):
    return [one.sentence.typed_text for d in documents for one in sentences_of(d, SPLITTER)]


def aside(document):
    return [tuple(piece) for piece in document.set_aside]
