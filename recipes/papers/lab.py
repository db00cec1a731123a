"""Running a model on a split, once, and scoring it."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from lsgn_srl import formats
from lsgn_srl.analysis.report import Analysis, analyze
from lsgn_srl.api.opening import open_engine
from lsgn_srl.formats.corpus import read_sentences, require_words
from lsgn_srl.io import files
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine
from lsgn_srl.labelling.settings import Settings
from lsgn_srl.structures import Sentence
from lsgn_srl.structures.example import Example
from recipes.papers.inputs import (
    CONLL_2005,
    INPUTS,
    LAYOUTS,
    Splits,
    check_input,
    flag,
    with_trees,
)
from recipes.papers.models import Models, trainings, variables_of
from recipes.work import Work

#: The split that is the two test sets of CoNLL-2005 together.
BOTH_TESTS = "WSJ and Brown"


class Run(NamedTuple):
    """One model on one split, with one way of decoding."""

    corpus: str
    model: str
    split: str = "dev"
    gold_predicates: bool = True
    is_greedy: bool = False
    constraints: tuple[tuple[str, float | str], ...] = ()
    #: The input whose trees the constraint ``syntax`` reads, in place of the corpus's own.
    trees: str | None = None

    @property
    def name(self) -> str:
        parts = [self.model, self.split, "given" if self.gold_predicates else "found"]
        parts += ["greedy"] * self.is_greedy + [f"{c}={p}" for c, p in self.constraints]
        return "-".join([*parts, *filter(None, [self.trees])]).replace(" ", "_")

    @property
    def decoding(self) -> dict[str, Any] | None:
        if self.constraints:
            return {"method": "astar", "constraints": dict(self.constraints)}
        if self.model.startswith(("span_graph", "detector")):
            return None
        return {"method": "greedy" if self.is_greedy else "viterbi"}


@dataclass
class Outcome:
    gold: Sequence[Sentence]
    predicted: Sequence[Sentence]

    @cached_property
    def analysis(self) -> Analysis:
        figures: Analysis = analyze(self.gold, {"": self.predicted})["systems"][""]
        return figures


class Lab:
    def __init__(
        self,
        work: Work,
        corpora: Mapping[str, Splits],
        inputs: Mapping[str, Path],
        device: str,
        overrides: Mapping[str, Any],
    ) -> None:
        self.work, self.corpora, self._inputs, self._device = work, corpora, inputs, device
        self.models = Models(work, corpora, inputs, device, overrides)
        self._splits: dict[tuple[str, str], list[Sentence]] = {}

    def sentences(self, corpus: str, split: str, trees: str | None = None) -> list[Sentence]:
        if split == BOTH_TESTS:
            return self.sentences(corpus, "WSJ", trees) + self.sentences(corpus, "Brown", trees)
        if (corpus, split) not in self._splits:
            read = require_words(formats.read(self.corpora[corpus][split]))
            self._splits[corpus, split] = list(islice(read, self.work.count(sys.maxsize)))
        found = self._splits[corpus, split]
        return with_trees(found, self._inputs[trees]) if trees else found

    def faults(self, runs: Iterable[Run], needs_gold_trees: bool) -> list[str]:
        """All that is missing or unreadable among the inputs, each with where it comes from."""
        found: dict[str, str] = {}

        @contextmanager
        def noting(name: str, source: str) -> Iterator[None]:
            try:
                yield
            except (SrlError, OSError) as error:
                found.setdefault(name, f"{name}: {error}. It is {source}.")

        for run in dict.fromkeys(runs):
            is_read = False
            with noting(run.corpus, LAYOUTS[run.corpus].source):
                is_read = all(self.sentences(run.corpus, s) for s in ("train", "dev", run.split))
            models = trainings(run.model) if run.model else ()
            needed = [name for model in models for _, name in variables_of(run.corpus, model)]
            trees = [*filter(None, [run.trees, needs_gold_trees and _gold_trees(run)])]
            for name in needed + trees:
                with noting(flag(name), INPUTS[name].source):
                    check_input(name, self._inputs.get(name))
                    if name in trees and is_read:
                        self.sentences(run.corpus, run.split, name)
        return list(found.values())

    def train(self, runs: Iterable[Run], at_once: int) -> None:
        wanted = {(r.corpus, model): None for r in runs if r.model for model in trainings(r.model)}
        for corpus, model in wanted:  # The members of an ensemble must not each make the folds.
            self.models.splits(corpus, model)
        pool = ThreadPoolExecutor(at_once)
        try:
            list((pool.map if at_once > 1 else map)(lambda key: self.models.archive(*key), wanted))
        finally:
            pool.shutdown(cancel_futures=True)

    def engine(self, run: Run) -> Engine:
        archive = self.models.archive(run.corpus, run.model)
        threads = self.work.threads
        return open_engine(Settings(archive, self._device, threads=threads, decoding=run.decoding))

    def predicted(self, run: Run) -> list[Sentence]:
        if run.split == BOTH_TESTS:
            return [s for one in ("WSJ", "Brown") for s in self.predicted(run._replace(split=one))]

        def label(path: Path) -> None:
            examples = [
                Example(sentence, predicates=sentence.predicates if run.gold_predicates else None)
                for sentence in self.sentences(run.corpus, run.split, run.trees)
            ]
            formats.write(self.engine(run).label(examples), path, "json")

        path = self.work.made(f"{run.corpus}/predictions/{run.name}.jsonl", label)
        return list(read_sentences(path, "json", files.UTF_8))

    def outcome(self, run: Run, needs_gold_trees: bool = False) -> Outcome:
        """A run without a model stands for the gold data."""
        trees = _gold_trees(run) if needs_gold_trees else None
        gold = self.sentences(run.corpus, run.split, trees)
        return Outcome(gold, self.predicted(run) if run.model else gold)


def _gold_trees(run: Run) -> str | None:
    """The trees in the release of CoNLL-2005 are a parser's. The other corpora have gold ones."""
    return "gold_trees" if run.corpus == CONLL_2005 else None
