"""A large job as numbered parts in a folder, each of which is whole or absent.

The input is cut into parts first, and those still to do are staged in the folder. Workers then need
nothing but the folder and a part's number, so a part can be done anywhere, and done again.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Protocol

from lsgn_srl.bundled import unpacked_model
from lsgn_srl.documents.reading import Document
from lsgn_srl.events.extractor import Tally
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.splitter import Splitter

# Some 1,000 sentences: a few seconds of work to lose, and enough to fill good batches.
_PART_CHARACTERS = 100_000
# Readers of a folder of tables pass over hidden names.
_WORK = ".job"


class Task(Protocol):
    """What is made of a part's documents."""

    @property
    def suffix(self) -> str: ...

    def write(self, engine: Engine, documents: list[Document], path: Path, tally: Tally) -> None:
        """Write ``path`` whole or not at all."""


def model_fingerprint(model: PathLike | None) -> str:
    digest = sha256()
    with unpacked_model(model) as folder:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and path.name not in (".lock", "README.md"):
                digest.update(path.read_bytes())
    return digest.hexdigest()


def _pieces(document: Document, splitter: Callable[[], Splitter]) -> Iterator[Document]:
    """A long document is cut between passages, which takes counting its sentences."""
    held: list[str] = []
    size, first = 0, 0
    for passage in document.passages:
        if size >= _PART_CHARACTERS:
            yield document._replace(passages=held, first_sentence=first)
            first += sum(len(splitter().sentences(text)) for text in held)
            held, size = [], 0
        held.append(passage)
        size += len(passage)
    yield document._replace(passages=held, first_sentence=first)


def _cut(
    documents: Iterable[Document], splitter: Callable[[], Splitter]
) -> Iterator[list[Document]]:
    part: list[Document] = []
    size = 0
    for piece in (piece for document in documents for piece in _pieces(document, splitter)):
        if size >= _PART_CHARACTERS:
            yield part
            part, size = [], 0
        part.append(piece)
        size += 1 + sum(map(len, piece.passages))
    yield part


@dataclass(frozen=True)
class PartedJob:
    """``folder`` is absolute, and all workers must see it."""

    folder: Path
    task: Task

    def output(self, number: int) -> Path:
        return self.folder / f"part-{number:06d}.{self.task.suffix}"

    def _staged(self, number: int) -> Path:
        return self.folder / _WORK / "staged" / f"{number}.json"

    def _summary(self, number: int) -> Path:
        return self.folder / _WORK / f"{number}.json"

    def stage(
        self,
        documents: Iterable[Document],
        marks: Mapping[str, str],
        splitter: Callable[[], Splitter],
    ) -> int:
        """Returns the number of parts. ``marks`` name what else a rerun must not change."""
        manifest = self.folder / _WORK / "manifest.json"
        if not manifest.parent.exists() and self.folder.exists() and any(self.folder.iterdir()):
            raise SrlError(f"{self.folder}: holds other files; name a new or empty folder")
        self._staged(0).parent.mkdir(parents=True, exist_ok=True)
        digest, count = sha256(), 0
        for count, part in enumerate(_cut(documents, splitter), 1):
            content = json.dumps(part).encode()
            digest.update(content)
            if not self.output(count - 1).exists():
                self._staged(count - 1).write_bytes(content)
        marks = {"input": digest.hexdigest(), **marks}
        if any(self.folder.glob("part-*")):
            earlier = json.loads(manifest.read_bytes())
            if changed := [name for name, mark in marks.items() if earlier.get(name) != mark]:
                self.tidy()
                raise SrlError(
                    f"{self.folder}: its parts were made with other {' and '.join(changed)}; "
                    "name a new folder, or delete this one"
                )
        with outputs.writing(manifest) as stream:
            json.dump(marks, stream)
        return count

    def do(self, engine: Engine, number: int) -> None:
        documents = [Document(*fields) for fields in json.loads(self._staged(number).read_bytes())]
        problems: list[SrlError] = []
        tally = Tally(problems.append)
        with outputs.replacing(self.output(number)) as scratch:
            self.task.write(engine, documents, scratch, tally)
            # This comes first, so that a part that exists has its summary.
            with outputs.writing(self._summary(number)) as stream:
                json.dump([tally.sentences, tally.rows, list(map(str, problems))], stream)

    def count(self, number: int, tally: Tally) -> None:
        sentences, rows, problems = json.loads(self._summary(number).read_bytes())
        tally.add(sentences, rows)
        for message in problems:
            tally.problem(SrlError(message))

    def tidy(self) -> None:
        """Remove the staged input, and what killed workers left."""
        for folder in [*self.folder.rglob(outputs.SCRATCH_PREFIX + "*"), self._staged(0).parent]:
            shutil.rmtree(folder, ignore_errors=True)
