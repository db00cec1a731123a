"""A large job as numbered parts in a folder, each of which is whole or absent.

The input is cut into parts first, and those still to do are staged in the folder. Workers then need
nothing but the folder and a part's number, so a part can be done anywhere, and done again.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol

from lsgn_srl.bundled import unpacked_model
from lsgn_srl.events.tally import Tally
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.prose import sentences_of
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures import Span
from lsgn_srl.structures.document import Block, Document

# Some 1,000 sentences: a few seconds of work to lose, and enough to fill good batches.
_PART_CHARACTERS = 100_000
# Readers of a folder of tables pass over hidden names.
_WORK = ".job"
# A manifest without this number is of the first format.
_FORMAT = 2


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


def _section(document: Document, blocks: list[Block]) -> Document:
    shift = blocks[0].start
    moved = (
        Block(
            kind, start - shift, end - shift, tuple(Span(a - shift, b - shift) for a, b in markup)
        )
        for kind, start, end, markup in blocks
    )
    text = document.text[shift : blocks[-1].end]
    return replace(document, text=text, blocks=tuple(moved), shift=document.shift + shift)


def sections(document: Document) -> Iterator[Document]:
    """A long document is cut between blocks. It is cut so in any job, and so its rows are alike."""
    held: list[Block] = []
    for block in document.blocks:
        if held and held[-1].end - held[0].start > _PART_CHARACTERS:
            yield _section(document, held)
            held = []
        held.append(block)
    yield document if len(held) == len(document.blocks) else _section(document, held)


def _numbered_sections(document: Document, splitter: Callable[[], Splitter]) -> Iterator[Document]:
    """Each knows its first sentence, which takes counting those of the one before it."""
    before = None
    for section in sections(document):
        if before is not None:
            count = sum(1 for _ in sentences_of(before, splitter().for_language(before.language)))
            section = replace(section, first_sentence=before.first_sentence + count)
        yield (before := section)


def _cut(documents: Iterable[Document], splitter: Callable[[], Splitter]) -> Iterator[bytes]:
    """Each part's documents, as JSON."""
    part: list[dict[str, Any]] = []
    size = 0
    for section in (s for document in documents for s in _numbered_sections(document, splitter)):
        if size > _PART_CHARACTERS:
            yield json.dumps(part, default=str).encode()
            part, size = [], 0
        part.append(vars(section))
        size += 1 + len(section.text.strip())
    if part:
        yield json.dumps(part, default=str).encode()


def _restored(fields: dict[str, Any]) -> Document:
    fields["blocks"] = tuple(
        Block(kind, start, end, tuple(Span(*span) for span in markup))
        for kind, start, end, markup in fields["blocks"]
    )
    return Document(**fields)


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

    def _manifest(self) -> dict[str, Any] | None:
        """What made the parts that are here."""
        if (
            not (self.folder / _WORK).exists()
            and self.folder.exists()
            and any(self.folder.iterdir())
        ):
            raise SrlError(f"{self.folder}: holds other files; name a new or empty folder")
        if not any(self.folder.glob("part-*")):
            return None
        return json.loads((self.folder / _WORK / "manifest.json").read_bytes())

    def is_finished_in_first_format(self) -> bool:
        """Such parts have fewer columns, so none may be added to them."""
        if (earlier := self._manifest()) is None or "format" in earlier:
            return False
        summaries, written = (self.folder / _WORK).glob("[0-9]*.json"), self.folder.glob("part-*")
        if self._staged(0).parent.exists() or len(list(summaries)) != len(list(written)):
            raise self._refusal("were begun by an earlier release")
        return True

    def _refusal(self, reason: str) -> SrlError:
        return SrlError(f"{self.folder}: its parts {reason}; name a new folder, or delete this one")

    def _is_done(self, number: int) -> bool:
        """A part in which a sentence failed is tried again."""
        return (
            self.output(number).exists() and not json.loads(self._summary(number).read_bytes())[2]
        )

    def stage(
        self,
        documents: Iterable[Document],
        marks: Mapping[str, str],
        splitter: Callable[[], Splitter],
        tally: Tally,
    ) -> int:
        """Returns the number of parts. ``marks`` name what else a rerun must not change.

        The input may change only after a run that could not read all of it.
        """
        earlier = self._manifest() or {**marks, "parts": [], "whole": False}
        if changed := [name for name, mark in marks.items() if earlier[name] != mark]:
            raise self._refusal(f"were made with other {' and '.join(changed)}")
        self._staged(0).parent.mkdir(parents=True, exist_ok=True)
        digests, unchanged = [], set()
        for number, content in enumerate(_cut(documents, splitter)):
            digests.append(sha256(content).hexdigest())
            if digests[-1:] == earlier["parts"][number : number + 1] and self._is_done(number):
                unchanged.add(self.output(number))
            else:
                self._staged(number).write_bytes(content)
        if digests != earlier["parts"] and (earlier["whole"] or not digests):
            self.tidy()
            raise self._refusal("were made with other input")
        for stale in set(self.folder.glob("part-*")) - unchanged:
            stale.unlink()
        with outputs.writing(self.folder / _WORK / "manifest.json") as stream:
            json.dump(
                {"format": _FORMAT, **marks, "parts": digests, "whole": not tally.problems}, stream
            )
        return len(digests)

    def do(self, engine: Engine, number: int) -> None:
        documents = list(map(_restored, json.loads(self._staged(number).read_bytes())))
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
