"""Which findings of the two papers hold on the open corpus, each with a bootstrap interval."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy
from numpy.typing import NDArray

from lsgn_srl.analysis import breakdowns, consistency
from lsgn_srl.analysis.drawing.tables import Table
from lsgn_srl.scoring import Scores
from lsgn_srl.scoring.significance import bootstrap_interval, f1_of
from lsgn_srl.structures import Sentence
from recipes.papers.he_2017 import PENALTY
from recipes.papers.he_2018 import UNIQUE_CORE_ROLES
from recipes.papers.inputs import CONLL_2005, EWT
from recipes.papers.lab import Lab, Run
from recipes.papers.results import Result, Row

Totals = NDArray[numpy.float64]  # (..., counts)


class Measure(NamedTuple):
    """What to count in a gold and a predicted sentence, and the figure that the sums give."""

    count: Callable[[Sentence, Sentence], list[float]]
    figure: Callable[[Totals], Totals]
    style: str = ".1f"


def _scores(gold: Sentence, predicted: Sentence) -> Scores:
    scores = Scores()
    scores.add(gold.frames, predicted.frames)
    return scores


def _f1(counts_of: Callable[[Sentence, Sentence], dict[str, Any]]) -> Measure:
    def count(gold: Sentence, predicted: Sentence) -> list[float]:
        counts = counts_of(gold, predicted)
        return [counts["correct"], counts["excess"], counts["missed"]]

    return Measure(count, lambda totals: 100 * f1_of(totals))


def _f1_at(distance: str) -> Measure:
    return _f1(lambda gold, predicted: breakdowns.by_distance([(gold, predicted)])[distance])


def _percent(totals: Totals) -> Totals:
    return 100 * totals[..., 0] / numpy.maximum(1, totals[..., 1])


def _constituents(gold: Sentence, predicted: Sentence) -> list[float]:
    agreeing = consistency.are_constituents([(gold, predicted)])
    return [sum(agreeing), len(agreeing)]


_F1 = _f1(lambda gold, predicted: _scores(gold, predicted).overall.to_json())
_AGREEMENT = Measure(_constituents, _percent)
_COMPLETE = Measure(lambda g, p: [_scores(g, p).complete_predicates, len(g.frames)], _percent)
_REPEATS = Measure(
    lambda _, predicted: [consistency.violations([predicted])["unique_core_roles"]],
    lambda totals: totals[..., 0],
    ".0f",
)

_TAGGER, _GRAPH = Run(EWT, "tagger"), Run(EWT, "span_graph")
_PIPELINE, _JOINT, _SEMI_MARKOV = (
    Run(EWT, model, gold_predicates=False)
    for model in ("pipeline", "span_graph", "span_graph_semi_markov")
)
_GRAPH_WITH_U = _GRAPH._replace(constraints=UNIQUE_CORE_ROLES)
_TAGGER_WITH_U = _TAGGER._replace(constraints=(*UNIQUE_CORE_ROLES, ("continuation", "hard")))
_TAGGER_WITH_TREES = _TAGGER._replace(constraints=(("syntax", PENALTY[CONLL_2005]),))

MORE, LESS, SAME = "more", "less", "same"
# "No gain" holds if the whole interval lies within this many points of zero.
_NEGLIGIBLE = 1.0


class Finding(NamedTuple):
    """The claim that the ``first`` run has more of a measure than the ``second``, or less."""

    claim: str
    measure: Measure
    first: Run
    second: Run
    expected: str
    published: str = ""


# fmt: off
_FINDINGS = (
    Finding("The span graph beats the pipeline end to end (F1)",
            _F1, _JOINT, _PIPELINE, MORE, "+1.3 to +3.0"),
    Finding("It beats the tagger on arguments 7 or more words away (F1)",
            _f1_at("7+"), _GRAPH, _TAGGER, MORE, "Higher"),
    Finding("Our control: beside the predicate, the two are level (F1)",
            _f1_at("0"), _GRAPH, _TAGGER, SAME),
    Finding("More of its spans are constituents than the tagger's (%)",
            _AGREEMENT, _GRAPH, _TAGGER, MORE, "+1.0"),
    Finding("It repeats core roles more often than the tagger (count)",
            _REPEATS, _GRAPH, _TAGGER, MORE, "+21"),
    Finding("It gets fewer predicates wholly right than the tagger (%)",
            _COMPLETE, _GRAPH, _TAGGER, LESS, "-1.7"),
    Finding("Constrained decoding removes its repeated core roles (count)",
            _REPEATS, _GRAPH_WITH_U, _GRAPH, LESS, "-69"),
    Finding("That decoding hardly changes the span graph's F1",
            _F1, _GRAPH_WITH_U, _GRAPH, SAME, "+0.1"),
    Finding("A* removes the tagger's repeated core roles (count)",
            _REPEATS, _TAGGER_WITH_U, _TAGGER, LESS, "-32"),
    Finding("That search hardly changes the tagger's F1",
            _F1, _TAGGER_WITH_U, _TAGGER, SAME, "+0.1"),
    Finding("BIO constraints beat greedy tags (F1)",
            _F1, _TAGGER, _TAGGER._replace(is_greedy=True), MORE, "+1.1"),
    Finding("Decoding with gold trees helps the tagger (F1)",
            _F1, _TAGGER_WITH_TREES, _TAGGER, MORE, "+2.3"),
    Finding("Our semi-Markov loss beats the paper's loss end to end (F1)",
            _F1, _SEMI_MARKOV, _JOINT, MORE),
)
# fmt: on
# Each beam's size a word, and the recall that the paper reports.
_BEAMS = {"predicates": (0.4, 99.7), "arguments": (0.8, None)}


def verdict(expected: str, low: float, high: float) -> str:
    if expected == SAME:
        holds = low > -_NEGLIGIBLE and high < _NEGLIGIBLE
        fails = low > _NEGLIGIBLE or high < -_NEGLIGIBLE
    else:
        holds, fails = (low > 0, high < 0) if expected == MORE else (high < 0, low > 0)
    return "Holds" if holds else "Does not hold" if fails else "Undecided"


def _compared(lab: Lab, finding: Finding) -> list[str]:
    count, figure, style = finding.measure
    outcomes = lab.outcome(finding.first), lab.outcome(finding.second)
    counts = [[*map(count, one.gold, one.predicted)] for one in outcomes]
    table = numpy.array(counts, numpy.float64).swapaxes(0, 1)  # (sentences, 2, counts)
    first, second = figure(table.sum(0))
    low, high = bootstrap_interval(table, lambda sums: figure(sums[:, 0]) - figure(sums[:, 1]))
    return [
        finding.claim,
        f"{first:{style}} against {second:{style}}",
        f"{first - second:+{style}} ({low:+{style}} to {high:+{style}})",
        finding.published,
        verdict(finding.expected, low, high),
    ]


def _beam_lines(lab: Lab) -> Iterator[list[str]]:
    from lsgn_srl.plugin.inspection.beams import gold_ranks, kept_in_beam

    gold = lab.sentences(EWT, "dev")
    for name, ranks in gold_ranks(lab.engine(_JOINT), gold).items():
        size, published = _BEAMS[name]
        counts = [
            [kept_in_beam(own, size, len(sentence)), len(own)]
            for own, sentence in zip(ranks, gold, strict=True)
        ]
        table = numpy.array(counts, numpy.float64)
        low, high = bootstrap_interval(table, _percent)
        yield [
            f"A beam of {size} {name} a word keeps nearly all gold ones (%)",
            f"{_percent(table.sum(0)):.1f} ({low:.1f} to {high:.1f})",
            "",
            str(published or ""),
            "" if published is None else "Holds" if high >= published else "Does not hold",
        ]


def _tabulate(lab: Lab, result: Result) -> Iterator[Table]:
    lines = [*(_compared(lab, finding) for finding in _FINDINGS), *_beam_lines(lab)]
    columns = ["Finding", "Here", "Difference", "In the papers", "Verdict"]
    note = "The intervals are 95% paired bootstraps over the sentences of dev."
    yield Table(result.title, columns, lines, note)


_ROWS = [Row("", run) for finding in _FINDINGS for run in (finding.first, finding.second)]
RESULTS = {"findings": Result("The papers' findings on the open corpus", _ROWS, _tabulate)}
