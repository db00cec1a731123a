"""The corpora, word vectors and trees that the papers need, and where each comes from."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from lsgn_srl.formats.folders import corpus_files
from lsgn_srl.io import files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.language.spelling import normalize
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.syntax import tree_layers

CONLL_2005, ONTONOTES, CONLL_2012, EWT = "conll2005", "ontonotes5", "conll2012", "ewt"
Splits = Mapping[str, Path]


class Layout(NamedTuple):
    """Where a corpus keeps each split, and what only this corpus has."""

    mark: str
    splits: Mapping[str, str]
    source: str


def _english(split: str) -> str:
    return f"data/{split}/data/english"


# The first layout whose mark a folder has is the folder's.
LAYOUTS = {
    CONLL_2005: Layout(
        "devel/props",
        {"train": "train", "dev": "devel", "WSJ": "test.wsj", "Brown": "test.brown"},
        "conll05st-release, from www.cs.upc.edu/~srlconll, with the words of train and devel "
        "that its scripts take from the Penn Treebank (LDC99T42)",
    ),
    ONTONOTES: Layout(
        "data/conll-2012-test",
        {
            "train": _english("train"),
            "dev": _english("development"),
            "test": _english("conll-2012-test"),
        },
        "conll-formatted-ontonotes-5.0 (v12), from cemantix.org/data/ontonotes.html, with the "
        "words that its scripts take from OntoNotes 5.0 (LDC2013T19)",
    ),
    CONLL_2012: Layout(
        "data/development",
        {"train": _english("train"), "dev": _english("development"), "test": _english("test")},
        "the shared task's v4 with its test key, from conll.cemantix.org/2012, with the words "
        "that its scripts take from OntoNotes 5.0 (LDC2013T19)",
    ),
    EWT: Layout(
        "dev.gold_conll",
        {"train": "train.gold_conll", "dev": "dev.gold_conll"},
        "the folder that `lsgn-srl prepare-ewt` writes",
    ),
}


class Input(NamedTuple):
    """A file that an option names. Word vectors have a ``width``."""

    source: str
    width: int | None = None


INPUTS = {
    "glove_100": Input("glove.6B.100d.txt, from nlp.stanford.edu/projects/glove", 100),
    "glove_300": Input("glove.840B.300d.txt, from nlp.stanford.edu/projects/glove", 300),
    "glove_heads": Input(
        "glove_50_300_2.txt, which the scripts of github.com/luheng/lsgn download", 300
    ),
    "vectors": Input("any 300-dimensional word vectors in GloVe's text format", 300),
    "elmo_options": Input("the options.json of the original ELMo, from allenai.org/allennlp"),
    "elmo_weights": Input("the weights.hdf5 of the same model"),
    "gold_trees": Input("the folder parsed/mrg/wsj/24 of the Penn Treebank (LDC99T42)"),
    "parses": Input(
        "a file or a folder of bracketed trees from your own parser, for the sentences that are "
        "scored; the paper's parser is that of Choe and Charniak (2016)"
    ),
}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def find_corpora(folders: Iterable[Path]) -> dict[str, Splits]:
    """The corpora that lie in these folders, or up to two levels below them."""
    found: dict[str, Splits] = {}
    for top in folders:
        roots = [top, *sorted(top.glob("*/")), *sorted(top.glob("*/*/"))]
        kinds = {
            root: marked[0]
            for root in roots
            if (marked := [name for name, own in LAYOUTS.items() if (root / own.mark).exists()])
        }
        if not kinds:
            marks = ", ".join(layout.mark for layout in LAYOUTS.values())
            raise SrlError(f"{top}: no corpus was found here; looked for {marks}")
        for root, kind in kinds.items():
            splits = {name: root.resolve() / path for name, path in LAYOUTS[kind].splits.items()}
            if found.setdefault(kind, splits) != splits:
                raise SrlError(f"{root}: this is a second copy of {kind}; name only one")
    return found


def check_input(name: str, path: Path | None) -> None:
    if path is None or not path.exists():
        raise SrlError("it was not given" if path is None else f"{path} does not exist")
    if width := INPUTS[name].width:
        # The first line may be word2vec's header, which has two numbers.
        sizes = (len(line.text.split()) - 1 for line in files.read_lines(path, files.UTF_8))
        if (size := next((size for size in sizes if size > 1), 0)) != width:
            raise SrlError(f"{path} has {size} numbers a word, and {width} are needed")


def _key(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(normalize, words))


def _trees(path: Path) -> Iterator[tuple[tuple[str, ...], str]]:
    from nltk import Tree

    for file in corpus_files(path):
        text = "\n".join(line.text for line in files.read_lines(file, files.UTF_8))
        # The treebank adds functions and indices to a category, as in NP-SBJ-1.
        text = re.sub(r"(?<=\()([A-Z]+)[-=][^\s()]+", r"\1", text)
        try:
            trees = Tree.fromstring(f"(FILE {text})")
        except ValueError as error:
            raise SrlError(f"{file}: not bracketed trees: {str(error).splitlines()[0]}") from None
        for tree in trees:
            if isinstance(tree, Tree):
                yield _key(word for word, tag in tree.pos() if tag != "-NONE-"), str(tree)


def with_trees(sentences: Sequence[Sentence], path: Path) -> list[Sentence]:
    """The sentences with these trees in place of their own. They are matched by their words."""
    trees, parsed = dict(_trees(path)), []
    for sentence in sentences:
        if (tree := trees.get(_key(sentence.words))) is None:
            raise sentence.error(f"{path} has no tree with the words of this sentence")
        layers = {**sentence.layers, **tree_layers(tree, len(sentence))}
        parsed.append(replace(sentence, layers=layers))
    return parsed
