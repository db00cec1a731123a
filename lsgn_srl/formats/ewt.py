"""The open corpus: PropBank's skeletons for the English Web Treebank, filled with UD's words."""

import json
import shutil
import tempfile
import urllib.request
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from http.client import HTTPException
from itertools import groupby, zip_longest
from pathlib import Path

from lsgn_srl.formats import columns
from lsgn_srl.formats.columns import Block
from lsgn_srl.formats.ratings import mended, unframed_verbs
from lsgn_srl.io import files, outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.io.files import PathLike
from lsgn_srl.io.tars import unpacked
from lsgn_srl.structures import Sentence, trees

PROPBANK_URL = (
    "https://github.com/propbank/propbank-release/archive/"
    "4abade0b53ce4a181e1d98b3518101c1a44d395a.tar.gz"
)
UD_URL = (  # The tag r1.4. Later releases split some words differently.
    "https://github.com/UniversalDependencies/UD_English-EWT/archive/"
    "4b10f8e6fc0c83cc41bfecfe5167e6248a5edb1c.tar.gz"
)
RATINGS_URL = (
    "https://github.com/decompositional-semantics-initiative/decomp/archive/"
    "973705b0c8f0c82701126ac4d8e1e2186bdcab21.tar.gz"
)
SPLITS = ("train", "dev", "test")
CREDITS = """\
The corpus is licensed under CC BY-SA 4.0: https://creativecommons.org/licenses/by-sa/4.0/
Roles, rolesets and trees: the PropBank project, https://github.com/propbank/propbank-release
Words: Stanford's UD English-EWT r1.4, https://github.com/UniversalDependencies/UD_English-EWT
The underlying texts remain their authors'."""
RATINGS_CREDITS = """\
Dependency trees: Stanford's UD English-EWT r1.4
Ratings: Universal Decompositional Semantics (White et al. 2016; Rudinger et al. 2018)"""

_SKELETONS = "data/google/ewt"
WORDS = "not-to-release/sources"
_RATINGS = "decomp/data"
# The sources disagree on a POS tag or two in some sentences; most tags differ in another sentence.
_TAG_TOLERANCE = 2

#: A sentence of CoNLL-U: the cells of each word.
_Rows = list[list[str]]
#: By the name of a sentence, the rating of each rated word, whose number counts from 1.
_Ratings = Mapping[str, Mapping[str, float]]


@contextmanager
def repository(source: PathLike, landmark: str) -> Iterator[Path]:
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


def _ud_sentences(path: Path) -> Iterator[_Rows]:
    for blank, lines in groupby(files.read_lines(path), lambda line: not line.text.strip()):
        if not blank:
            rows = (line.text.split("\t") for line in lines)
            yield [row for row in rows if row[0].isdecimal() and len(row) > 4]


def _misfit(skeleton: Block | None, tokens: _Rows | None) -> str | None:
    if skeleton is None or tokens is None:
        return f"only {'UD' if skeleton is None else 'PropBank'} has it"
    if len(tokens) != len(skeleton.lines):
        return f"UD has {len(tokens)} words and PropBank {len(skeleton.lines)}"
    differing = sum(row[4] != tag for row, tag in zip(tokens, skeleton.columns[4], strict=True))
    return (
        f"{differing} POS tags differ"
        if differing > max(_TAG_TOLERANCE, len(tokens) // 2)
        else None
    )


def _fill(name: str, skeleton_file: Path, words_file: Path) -> Iterator[str]:
    skeletons = columns.blocks(files.read_lines(skeleton_file), index_column=2)
    for number, (skeleton, tokens) in enumerate(
        zip_longest(skeletons, _ud_sentences(words_file)), 1
    ):
        words = [row[1].replace("(", "-LRB-").replace(")", "-RRB-") for row in tokens or ()]
        if reason := _misfit(skeleton, tokens):
            raise SrlError(
                f"{name}, sentence {number} ({' '.join(words)[:80]!r}) does not fit: {reason}; "
                "is each source at the right revision?"
            )
        table = [*skeleton.columns[:3], words, *skeleton.columns[4:]]
        yield columns.render(Sentence(tuple(words)), table)


def _documents(propbank: Path, ud: Path, split: str) -> list[tuple[str, Path, Path]]:
    """Each one's name, skeleton and file of words."""
    listing = propbank / "docs" / "evaluation" / f"ewt.{split}.txt"
    if not listing.exists():
        raise SrlError(f"the PropBank source does not list a {split} split; choose with --splits")
    documents = []
    for line in files.read_lines(listing):
        name = line.text.strip().removesuffix(".conllu")
        skeleton = propbank / _SKELETONS / f"{name}.gold_skel"
        if skeleton.exists():  # PropBank lists some documents that it never labelled.
            words = ud / WORDS / Path(name).parts[0] / f"{Path(name).name}.conllu"
            if not words.exists():
                raise SrlError(f"{name}: UD lacks this document; it must be at the tag r1.4")
            documents.append((name, skeleton, words))
    if not documents:
        raise SrlError(f"the PropBank source has no skeleton of the {split} split")
    return documents


def _read_ratings(source: PathLike) -> _Ratings:
    ratings: dict[str, dict[str, float]] = defaultdict(dict)
    with repository(source, _RATINGS) as root:
        packed = root / _RATINGS / "2.0/normalized/sentence/annotations/factuality.zip"
        names = json.loads((root / _RATINGS / "ud_ids.json").read_bytes())
        with zipfile.ZipFile(packed) as archive:
            graphs = json.loads(archive.read("factuality.json"))["data"]
    for graph, nodes in graphs.items():
        for node, properties in nodes.items():  # ewt-train-7-semantics-pred-6 is word 6.
            rating = properties["factuality"]["factual"]["value"]
            ratings[names[graph]["sentence_id"]][node.rpartition("-")[2]] = rating
    return ratings


def _notes(skeleton: Block, rows: _Rows, rated: Mapping[str, float]) -> list[str]:
    """CoNLL-U's last column."""
    _, words, _, tags, _, _, parents, relations = list(zip(*rows, strict=True))[:8]
    ratings = {int(number) - 1: rating for number, rating in rated.items()}
    notes: list[list[str]] = [[] for _ in rows]
    for word, rating in mended(words, trees.tree_of(tags, parents, relations), ratings).items():
        notes[word].append(f"Happened={rating:.4f}")
    predicates = [word for word, cell in enumerate(skeleton.columns[7]) if cell != columns.EMPTY]
    for word in unframed_verbs(skeleton.columns[4], predicates):
        notes[word].append(f"Unframed={trees.YES}")
    return ["|".join(found) or trees.BLANK for found in notes]


def _rated_trees(skeleton_file: Path, words_file: Path, ratings: _Ratings) -> Iterator[str]:
    document = f"{words_file.parent.name}-{words_file.name.removesuffix('.xml.conllu')}"
    skeletons = columns.blocks(files.read_lines(skeleton_file), index_column=2)
    sentences = zip(skeletons, _ud_sentences(words_file), strict=True)
    for number, (skeleton, rows) in enumerate(sentences, 1):
        name = f"{document}-{number:04}"
        notes = _notes(skeleton, rows, ratings.get(name, {}))
        lines = ("\t".join([*row[:9], note]) for row, note in zip(rows, notes, strict=True))
        yield "\n".join([f"# sent_id = {name}", *lines, "", ""])


def prepare(
    output: PathLike,
    *,
    propbank: PathLike = PROPBANK_URL,
    ud: PathLike = UD_URL,
    ratings: PathLike | None = None,
    splits: Sequence[str] = SPLITS,
) -> dict[Path, int]:
    """Write each split, once all of them fit. Returns each file's number of sentences.

    With ``ratings``, each split's trees and ratings are written too, as CoNLL-U.
    """
    rated = None if ratings is None else _read_ratings(ratings)
    built: dict[Path, list[str]] = defaultdict(list)
    with repository(propbank, _SKELETONS) as skeletons, repository(ud, WORDS) as treebank:
        for split in dict.fromkeys(splits):
            for name, skeleton, words in _documents(skeletons, treebank, split):
                built[Path(output, f"{split}.gold_conll")] += _fill(name, skeleton, words)
                if rated is not None:
                    built[Path(output, f"{split}.conllu")] += _rated_trees(skeleton, words, rated)
    for path, sentences in built.items():
        with outputs.writing(path) as stream:
            stream.writelines(sentences)
    return {path: len(sentences) for path, sentences in built.items()}
