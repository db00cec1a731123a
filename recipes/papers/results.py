"""What a table or a figure is made of, and the ways of measuring its rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lsgn_srl.analysis.drawing.tables import Table, system_tables
from lsgn_srl.analysis.report import Analysis, analyze
from recipes.papers.lab import Lab, Run


class Row(NamedTuple):
    label: str
    run: Run
    #: The paper's own figures, in the order of the table's columns.
    published: Sequence[float | None] = ()


class Result(NamedTuple):
    title: str
    rows: Sequence[Row]
    tabulate: Callable[[Lab, "Result"], Iterable[Table]]
    needs_gold_trees: bool = False


# Rates in the analysis of one system, which are shown in percent.
_RATES: dict[str, Callable[[Analysis], float | None]] = {
    "P": lambda figures: figures["overall"]["precision"],
    "R": lambda figures: figures["overall"]["recall"],
    "F1": lambda figures: figures["overall"]["f1"],
    "Complete predicates": lambda figures: figures["complete_predicates"],
    "Complete sentences": lambda figures: figures["complete_sentences"],
    "Predicate P": lambda figures: figures["predicates"]["precision"],
    "Predicate R": lambda figures: figures["predicates"]["recall"],
    "Predicate F1": lambda figures: figures["predicates"]["f1"],
    "Constituents": lambda figures: figures.get("constituent_agreement"),
}
_VIOLATIONS = {"U violations": "unique_core_roles", "C violations": "continuation"}
_VIOLATIONS |= {"R violations": "reference"}
_OF_TAGS = {
    "Token accuracy": ("token_accuracy", 100, ".1f"),
    "BIO violations a token": ("bio_violations_per_token", 1, ".2f"),
    "Entropy": ("entropy", 1, ".2f"),
    "Entropy at violations": ("entropy_at_violations", 1, ".2f"),
}
#: The column that compares a pipeline with its own tagger on gold predicates.
LOSS_FROM_DETECTION = "F1 less that with gold predicates"
BESIDE_THE_PAPERS = "Our figures, with the paper's in brackets."


def beside(ours: float | None, published: float | None, style: str = ".1f") -> str:
    own = "-" if ours is None else format(ours, style)
    return own if published is None else f"{own} ({published:{style}})"


def _cells(lab: Lab, result: Result, row: Row, columns: Sequence[str]) -> Iterator[str]:
    from lsgn_srl.plugin.inspection.tags import token_statistics

    outcome = lab.outcome(row.run, result.needs_gold_trees)
    analysis = outcome.analysis
    of_tags = cache(lambda: token_statistics(lab.engine(row.run), outcome.gold))
    for column, published in zip(columns, [*row.published, *[None] * len(columns)], strict=False):
        if column in _RATES:
            rate = _RATES[column](analysis)
            yield beside(None if rate is None else 100 * rate, published)
        elif column in _VIOLATIONS:
            yield beside(analysis["violations"][_VIOLATIONS[column]], published, "d")
        elif column in _OF_TAGS:
            key, scale, style = _OF_TAGS[column]
            yield beside(scale * of_tags()[key], published, style)
        elif column == LOSS_FROM_DETECTION:
            given = lab.outcome(row.run._replace(gold_predicates=True)).analysis
            yield beside(100 * (analysis["overall"]["f1"] - given["overall"]["f1"]), published)
        else:
            raise KeyError(column)


def measured(*columns: str) -> Callable[[Lab, Result], Iterator[Table]]:
    """One line for each row, with these columns."""

    def tabulate(lab: Lab, result: Result) -> Iterator[Table]:
        lines = [
            [row.label, row.run.corpus, row.run.split, *_cells(lab, result, row, columns)]
            for row in result.rows
        ]
        yield Table(result.title, ["Model", "Corpus", "Split", *columns], lines, BESIDE_THE_PAPERS)

    return tabulate


def side_by_side(lab: Lab, result: Result) -> Analysis:
    """What `lsgn-srl analyze` finds of the rows' models, which share a split."""
    outcomes = {row.label: lab.outcome(row.run, result.needs_gold_trees) for row in result.rows}
    gold = next(iter(outcomes.values())).gold
    return analyze(gold, {label: outcome.predicted for label, outcome in outcomes.items()})


def analysed(title: str) -> Callable[[Lab, Result], Iterator[Table]]:
    """The table of `lsgn-srl analyze` that has this title, with its plot."""

    def tabulate(lab: Lab, result: Result) -> Iterator[Table]:
        [table] = [one for one in system_tables(side_by_side(lab, result)) if one.title == title]
        yield table._replace(title=result.title)

    return tabulate
