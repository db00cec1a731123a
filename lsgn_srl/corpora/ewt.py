"""The open corpus: PropBank's skeletons for the English Web Treebank, filled with UD's words."""

import shutil
import tempfile
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from http.client import HTTPException
from itertools import groupby, zip_longest
from pathlib import Path

from lsgn_srl import files, outputs
from lsgn_srl.errors import SrlError
from lsgn_srl.files import PathLike
from lsgn_srl.formats import columns
from lsgn_srl.formats.columns import Block
from lsgn_srl.structures import Sentence
from lsgn_srl.tars import unpacked

PROPBANK_URL = (
    "https://github.com/propbank/propbank-release/archive/"
    "4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz"
)
UD_URL = (  # The tag r1.4. Later releases split some words differently.
    "https://github.com/UniversalDependencies/UD_English-EWT/archive/"
    "4b10f8e6fc0c83cc41bfecfe5167e6248a5edb1c.tar.gz"
)
SPLITS = ("train", "dev", "test")
CREDITS = """\
The corpus is licensed under CC BY-SA 4.0: https://creativecommons.org/licenses/by-sa/4.0/
Roles, rolesets and trees: the PropBank project, https://github.com/propbank/propbank-release
Words: Stanford's UD English-EWT r1.4, https://github.com/UniversalDependencies/UD_English-EWT
The underlying texts remain their authors'."""

_SKELETONS = "data/google/ewt"
_WORDS = "not-to-release/sources"
# The sources disagree on a POS tag or two in some sentences; most tags differ in another sentence.
_TAG_TOLERANCE = 2


@contextmanager
def _repository(source: PathLike, landmark: str) -> Iterator[Path]:
    """The root of a repository, from a URL, a tar file or a folder."""
    with ExitStack() as stack:
        local = source
        if str(source).startswith(("http://", "https://")):
            local = Path(stack.enter_context(tempfile.TemporaryDirectory()), "download")
            try:
                with (
                    urllib.request.urlopen(str(source), timeout=60) as reply,
                    open(local, "wb") as f,
                ):
                    shutil.copyfileobj(reply, f)
            except (OSError, HTTPException) as error:
                raise SrlError(f"cannot download {source} ({error}); give a copy instead") from None
        folder = stack.enter_context(unpacked(local, shown=source))
        root = next((f for f in (folder, *folder.iterdir()) if (f / landmark).is_dir()), None)
        if root is None:
            raise SrlError(f"{source}: has no {landmark}; is it the right repository and revision?")
        yield root


def _ud_sentences(path: Path) -> Iterator[list[tuple[str, str]]]:
    """Each sentence's words with their treebank tags."""
    for blank, lines in groupby(files.read_lines(path), lambda line: not line.text.strip()):
        if not blank:
            rows = (line.text.split("\t") for line in lines)
            yield [(row[1], row[4]) for row in rows if row[0].isdecimal() and len(row) > 4]


def _misfit(skeleton: Block | None, tokens: Sequence[tuple[str, str]] | None) -> str | None:
    if skeleton is None or tokens is None:
        return f"only {'UD' if skeleton is None else 'PropBank'} has it"
    if len(tokens) != len(skeleton.lines):
        return f"UD has {len(tokens)} words and PropBank {len(skeleton.lines)}"
    differing = sum(a != b for (_, a), b in zip(tokens, skeleton.columns[4], strict=True))
    return (
        f"{differing} POS tags differ"
        if differing > max(_TAG_TOLERANCE, len(tokens) // 2)
        else None
    )


def _fill(name: str, skeleton_file: Path, words_file: Path) -> Iterator[str]:
    if not words_file.exists():
        raise SrlError(f"{name}: UD lacks this document; it must be at the tag r1.4")
    skeletons = columns.blocks(files.read_lines(skeleton_file), index_column=2)
    for number, (skeleton, tokens) in enumerate(
        zip_longest(skeletons, _ud_sentences(words_file)), 1
    ):
        words = [word.replace("(", "-LRB-").replace(")", "-RRB-") for word, _ in tokens or ()]
        if reason := _misfit(skeleton, tokens):
            raise SrlError(
                f"{name}, sentence {number} ({' '.join(words)[:80]!r}) does not fit: {reason}; "
                "is each source at the right revision?"
            )
        table = [*skeleton.columns[:3], words, *skeleton.columns[4:]]
        yield columns.render(Sentence(tuple(words)), table)


def _split_rows(propbank: Path, ud: Path, split: str) -> list[str]:
    listing = propbank / "docs" / "evaluation" / f"ewt.{split}.txt"
    if not listing.exists():
        raise SrlError(f"the PropBank source does not list a {split} split; choose with --splits")
    sentences: list[str] = []
    for line in files.read_lines(listing):
        name = line.text.strip().removesuffix(".conllu")
        skeleton = propbank / _SKELETONS / f"{name}.gold_skel"
        if skeleton.exists():  # PropBank lists some documents that it never labelled.
            words = ud / _WORDS / Path(name).parts[0] / f"{Path(name).name}.conllu"
            sentences += _fill(name, skeleton, words)
    if not sentences:
        raise SrlError(f"the PropBank source has no skeleton of the {split} split")
    return sentences


def prepare(
    output: PathLike,
    *,
    propbank: PathLike = PROPBANK_URL,
    ud: PathLike = UD_URL,
    splits: Sequence[str] = SPLITS,
) -> dict[Path, int]:
    """Write each split, once all of them fit. Returns each file's number of sentences."""
    with _repository(propbank, _SKELETONS) as skeletons, _repository(ud, _WORDS) as words:
        built = {Path(output, f"{s}.gold_conll"): _split_rows(skeletons, words, s) for s in splits}
    for path, sentences in built.items():
        with outputs.writing(path) as stream:
            stream.writelines(sentences)
    return {path: len(sentences) for path, sentences in built.items()}
