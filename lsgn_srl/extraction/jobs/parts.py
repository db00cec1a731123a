"""A large job as numbered parts in a folder, each of which is whole or absent.

The input is cut into parts first, and those still to do are staged in the folder. Workers then need
nothing but the folder and a part's number, so a part can be done anywhere, and done again.
"""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from lsgn_srl.extraction.jobs.manifest import FORMAT, PartsManifest
from lsgn_srl.extraction.jobs.tally import Tally
from lsgn_srl.io import outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling import sections
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.language.splitter import Splitter
from lsgn_srl.structures import Span
from lsgn_srl.structures.dates import day_or_year
from lsgn_srl.structures.document import Block, Document

# Readers of a folder of tables pass over hidden names.
_WORK = ".job"
# What a part's digest was made of in format 2.
_FORMAT_2_FIELDS = (
    "id place text blocks metadata pages speaker language shift first_sentence".split()
)


class _Summary(NamedTuple):
    sentences: int
    rows: int
    problems: list[str]


class Task(Protocol):
    """What is made of a part's documents."""

    @property
    def suffix(self) -> str: ...

    @property
    def settings(self) -> dict[str, Any]:
        """What a rerun must not change, as JSON."""

    def as_begun(self, settings: dict[str, Any]) -> "Task":
        """The task that adds to the parts of an earlier release, which had these settings."""

    def write(self, engine: Engine, documents: list[Document], path: Path, tally: Tally) -> None:
        """Write ``path`` whole or not at all."""


def _cut(
    documents: Iterable[Document], splitter: Callable[[], Splitter]
) -> Iterator[list[Document]]:
    part: list[Document] = []
    size = 0
    for section in sections.numbered_sections(documents, splitter):
        if size > sections.CHARACTERS:
            yield part
            part, size = [], 0
        part.append(section)
        size += 1 + len(section.text.strip())
    if part:
        yield part


def _as_json(part: list[Document], format: int = FORMAT) -> bytes:
    names = _FORMAT_2_FIELDS if format == 2 else [*_FORMAT_2_FIELDS, "date", "copy"]
    return json.dumps([{n: getattr(d, n) for n in names} for d in part], default=str).encode()


def _restored(fields: dict[str, Any]) -> Document:
    fields["blocks"] = tuple(
        Block(kind, start, end, tuple(Span(*span) for span in markup))
        for kind, start, end, markup in fields["blocks"]
    )
    fields["date"] = day_or_year(fields["date"])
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

    @property
    def _manifest_path(self) -> Path:
        return self.folder / _WORK / "manifest.json"

    def manifest(self) -> PartsManifest | None:
        """What made the parts that are here."""
        is_ours = (self.folder / _WORK).exists()
        if not is_ours and self.folder.exists() and any(self.folder.iterdir()):
            raise SrlError(f"{self.folder}: holds other files; name a new or empty folder")
        if not any(self.folder.glob("part-*")):
            return None
        found = PartsManifest.read(self._manifest_path)
        if found.format > FORMAT:
            raise SrlError(f"{self.folder}: its parts were made by a newer lsgn_srl; upgrade it")
        return found

    def check_finished(self) -> None:
        """For a folder of the first format, to which no part can be added."""
        summaries, written = (self.folder / _WORK).glob("[0-9]*.json"), self.folder.glob("part-*")
        if self._staged(0).parent.exists() or len(list(summaries)) != len(list(written)):
            raise self._refusal("were begun by an earlier release")

    def _refusal(self, reason: str) -> SrlError:
        return SrlError(f"{self.folder}: its parts {reason}; name a new folder, or delete this one")

    def _read_summary(self, number: int) -> _Summary:
        return _Summary(*json.loads(self._summary(number).read_bytes()))

    def _is_done(self, number: int) -> bool:
        """A part in which a sentence failed is tried again."""
        return self.output(number).exists() and not self._read_summary(number).problems

    def stage(
        self,
        documents: Iterable[Document],
        wanted: PartsManifest,
        splitter: Callable[[], Splitter],
        tally: Tally,
    ) -> int:
        """Returns the number of parts.

        The input may change only after a run that could not read all of it.
        """
        earlier = self.manifest() or wanted
        changed = ["model"] if earlier.model != wanted.model else []
        changed += ["settings"] if earlier.plain_settings != wanted.plain_settings else []
        if changed:
            raise self._refusal(f"were made with other {' and '.join(changed)}")
        self._staged(0).parent.mkdir(parents=True, exist_ok=True)
        digests, unchanged = [], set()
        for number, part in enumerate(_cut(documents, splitter)):
            digests.append(sha256(_as_json(part, earlier.format)).hexdigest())
            if digests[-1:] == earlier.parts[number : number + 1] and self._is_done(number):
                unchanged.add(self.output(number))
            else:
                self._staged(number).write_bytes(_as_json(part))
        if digests != earlier.parts and (earlier.whole or not digests):
            self.tidy()
            other = "" if earlier.format == FORMAT else ", or an earlier release read it otherwise"
            raise self._refusal(f"were made with other input{other}")
        for stale in set(self.folder.glob("part-*")) - unchanged:
            stale.unlink()
        replace(earlier, parts=digests, whole=not tally.problems).write(self._manifest_path)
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

    def do_each(self, engine: Engine, numbers: Iterable[int]) -> Iterator[int]:
        for number in numbers:
            self.do(engine, number)
            yield number

    def count(self, number: int, tally: Tally) -> None:
        sentences, rows, problems = self._read_summary(number)
        tally.add(sentences, rows)
        for message in problems:
            tally.problem(SrlError(message))

    def tidy(self) -> None:
        """Remove the staged input, and what killed workers left."""
        for folder in [*self.folder.rglob(outputs.SCRATCH_PREFIX + "*"), self._staged(0).parent]:
            shutil.rmtree(folder, ignore_errors=True)
