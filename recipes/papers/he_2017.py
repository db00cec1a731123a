"""The tables and figures of He et al. 2017. Every number written here is the paper's."""

from collections.abc import Iterator

from lsgn_srl.analysis.curves import learning_curve
from lsgn_srl.analysis.drawing.model_tables import curves_table
from lsgn_srl.analysis.drawing.plots import Plot
from lsgn_srl.analysis.drawing.tables import Table, words
from lsgn_srl.formats.answers import to_answer
from lsgn_srl.scoring.official import CORRECT, judge
from lsgn_srl.structures import Frame
from recipes.papers.inputs import CONLL_2005, ONTONOTES
from recipes.papers.lab import BOTH_TESTS, Lab, Run
from recipes.papers.results import (
    BESIDE_THE_PAPERS,
    LOSS_FROM_DETECTION,
    Result,
    Row,
    analysed,
    beside,
    measured,
)

TAGGER, ENSEMBLE = Run(CONLL_2005, "tagger"), Run(CONLL_2005, "ensemble")
GOLD = Row("Gold", Run(CONLL_2005, ""), (100.0, 98.7, 24, 0, 61))
CONSISTENCY = measured("F1", "Constituents", "U violations", "C violations", "R violations")
_SCORES = measured("P", "R", "F1", "Complete predicates")
_WITH_SRL_CONSTRAINTS = ENSEMBLE._replace(
    constraints=(("unique_core_roles", "hard"), ("continuation", "hard"))
)
# The paper tuned the syntax penalty on each development set.
PENALTY = {CONLL_2005: 10_000, ONTONOTES: 20}
_PENALTIES = (0, 1, 10, 100, 10_000)
_GENRES = ("bc", "bn", "nw", "mz", "pt", "tc", "wb")
_EXAMPLES = 3


def _layers(count: int) -> Run:
    return Run(CONLL_2005, f"ablation_{count}_layers")


def _with_syntax(run: Run, trees: str | None, penalty: float | None = None) -> Run:
    penalty = PENALTY[run.corpus] if penalty is None else penalty
    return run._replace(constraints=(("syntax", penalty),), trees=trees) if penalty else run


_TABLE_1 = [
    Row("Ensemble", ENSEMBLE, (83.1, 82.4, 82.7, 64.1)),
    Row("Ensemble", ENSEMBLE._replace(split="WSJ"), (85.0, 84.3, 84.6, 66.5)),
    Row("Ensemble", ENSEMBLE._replace(split="Brown"), (74.9, 72.4, 73.6, 46.5)),
    Row("Ensemble", ENSEMBLE._replace(split=BOTH_TESTS), (None, None, 83.2)),
    Row("Tagger", TAGGER, (81.6, 81.6, 81.6, 62.3)),
    Row("Tagger", TAGGER._replace(split="WSJ"), (83.1, 83.0, 83.1, 64.3)),
    Row("Tagger", TAGGER._replace(split="Brown"), (72.9, 71.4, 72.1, 44.8)),
    Row("Tagger", TAGGER._replace(split=BOTH_TESTS), (None, None, 81.6)),
]
_TABLE_2 = [
    Row("Ensemble", Run(ONTONOTES, "ensemble"), (83.5, 83.2, 83.4, 67.5)),
    Row("Ensemble", Run(ONTONOTES, "ensemble", "test"), (83.5, 83.3, 83.4, 68.5)),
    Row("Tagger", Run(ONTONOTES, "tagger"), (81.8, 81.4, 81.5, 64.6)),
    Row("Tagger", Run(ONTONOTES, "tagger", "test"), (81.7, 81.6, 81.7, 66.0)),
]
# The detector's P, R and F1; the pipeline's; and those of the ensemble's pipeline, with its loss.
_END_TO_END = {
    (CONLL_2005, "dev"): ((97.4, 97.4, 97.4), (80.3, 80.4, 80.3), (81.8, 81.2, 81.5, -1.2)),
    (CONLL_2005, "WSJ"): ((94.5, 98.5, 96.4), (80.2, 82.3, 81.2), (82.0, 83.4, 82.7, -1.9)),
    (CONLL_2005, "Brown"): ((89.3, 95.7, 92.4), (67.6, 69.6, 68.5), (69.7, 70.5, 70.1, -3.5)),
    (ONTONOTES, "dev"): ((88.7, 90.6, 89.7), (74.9, 76.2, 75.5), (76.5, 77.8, 77.2, -6.2)),
    (ONTONOTES, "test"): ((93.7, 87.9, 90.7), (78.6, 75.1, 76.8), (80.2, 76.6, 78.4, -5.0)),
}
TABLE_3 = [
    Row(label, Run(corpus, model, split, gold_predicates=False), (*detector, *figures))
    for (corpus, split), (detector, single, ensemble) in _END_TO_END.items()
    for label, model, figures in (
        ("Pipeline", "pipeline", single),
        ("Pipeline with the ensemble", "ensemble_pipeline", ensemble),
    )
]
_TABLE_6 = [
    Row(label, run._replace(is_greedy=True), published)
    for label, run, published in (
        ("Ensemble", ENSEMBLE, (81.5, 91.5, 0.07, 0.02, 0.72)),
        ("8 layers", TAGGER, (80.5, 90.9, 0.07, 0.02, 0.73)),
        ("6 layers", _layers(6), (80.1, 90.3, 0.06, 0.02, 0.72)),
        ("4 layers", _layers(4), (79.1, 90.2, 0.08, 0.02, 0.70)),
        ("2 layers", _layers(2), (74.6, 88.4, 0.18, 0.03, 0.66)),
    )
]
DEEPEST = [
    Row("Ensemble", ENSEMBLE, (82.7, 94.3, 37, 3, 68)),
    Row("8 layers", TAGGER, (81.6, 94.0, 48, 4, 73)),
]
_DEPTHS = [
    *DEEPEST,
    Row("6 layers", _layers(6), (81.4, 93.7, 39, 3, 85)),
    Row("4 layers", _layers(4), (80.5, 93.2, 51, 3, 84)),
    Row("2 layers", _layers(2), (77.2, 91.3, 96, 5, 72)),
]
_TABLE_7 = [
    GOLD,
    *_DEPTHS,
    Row("Ensemble, U and C enforced", _WITH_SRL_CONSTRAINTS, (82.8, 94.2, 5, 1, 68)),
    Row("Ensemble, parses", _with_syntax(ENSEMBLE, "parses"), (83.2, 96.1, 113, 3, 68)),
    Row("Ensemble, gold trees", _with_syntax(ENSEMBLE, "gold_trees"), (85.0, 97.6, 102, 3, 68)),
]
_TABLE_8 = [
    row
    for run, plain, parsed in (
        (ENSEMBLE, [82.7], [83.2]),
        (ENSEMBLE._replace(split="WSJ"), [84.6], [84.8]),
        (
            Run(ONTONOTES, "ensemble"),
            [81.4, 82.8, 82.8, 80.4, 93.6, 84.8, 81.0],
            [81.5, 82.8, 83.2, 80.6, 93.7, 84.9, 81.1],
        ),
    )
    for row in (
        Row("Ensemble", run, plain),
        Row("Ensemble, parses", _with_syntax(run, "parses"), parsed),
    )
]
_FIGURE_2 = [
    Row("Whole model", TAGGER),
    Row("No highway", Run(CONLL_2005, "ablation_no_highway")),
    Row("No dropout", Run(CONLL_2005, "ablation_no_dropout")),
    Row("No orthonormal start", Run(CONLL_2005, "ablation_no_orthonormal")),
]
_FIGURE_7 = [
    Row(label, _with_syntax(ENSEMBLE, trees, penalty))
    for label, trees in (("Gold", "gold_trees"), ("Parses", "parses"), ("Charniak", None))
    for penalty in _PENALTIES
    if penalty or not trees
]
_ERROR_SHARES = (29.3, 4.5, 10.6, 14.7, 18.0, 7.4, 11.0)
_CONFUSED = ("A0", "A1", "A2", "A3", "AM-ADV", "AM-DIR", "AM-LOC", "AM-MNR", "AM-PNC", "AM-TMP")
_CONFUSION = (
    (None, 55, 11, 13, 4, 0, 0, 0, 0, 0),
    (78, None, 46, 0, 0, 22, 11, 10, 25, 14),
    (11, 23, None, 48, 15, 56, 33, 41, 25, 0),
    (3, 2, 2, None, 4, 0, 0, 0, 25, 14),
    (0, 0, 0, 4, None, 0, 15, 29, 25, 36),
    (0, 0, 5, 4, 0, None, 11, 2, 0, 0),
    (5, 9, 12, 0, 4, 0, None, 10, 0, 14),
    (3, 0, 12, 26, 33, 0, 0, None, 0, 21),
    (0, 3, 5, 4, 0, 11, 4, 2, None, 0),
    (0, 8, 5, 0, 41, 11, 26, 6, 0, None),
)


def _error_shares(lab: Lab, result: Result) -> Iterator[Table]:
    _, *steps = lab.outcome(ENSEMBLE).analysis["oracles"].items()
    lines = [
        [words(name), beside(100 * step["error_share"], published)]
        for (name, step), published in zip(steps, _ERROR_SHARES, strict=True)
    ]
    yield Table(result.title, ["Oracle", "Error removed, %"], lines, BESIDE_THE_PAPERS)


def _confusion(lab: Lab, result: Result) -> Iterator[Table]:
    matrix = lab.outcome(ENSEMBLE).analysis["confusion"]

    def share(gold: str, predicted: str) -> float | None:
        counts = {role: matrix.get(gold, {}).get(role, 0) for role in _CONFUSED}
        is_defined = gold != predicted and any(counts.values())
        return 100 * counts[predicted] / sum(counts.values()) if is_defined else None

    lines = [
        [role, *(beside(share(g, role), p, ".0f") for g, p in zip(_CONFUSED, row, strict=True))]
        for role, row in zip(_CONFUSED, _CONFUSION, strict=True)
    ]
    note = f"Each column is a gold role's errors among these roles, in percent. {BESIDE_THE_PAPERS}"
    yield Table(result.title, ["Predicted", *_CONFUSED], lines, note)


def _genres(lab: Lab, result: Result) -> Iterator[Table]:
    lines = []
    for label, run, published in result.rows:
        analysis = lab.outcome(run).analysis
        parts = {run.split: analysis["overall"]}
        if run.corpus == ONTONOTES:
            parts = {f"dev, {genre}": analysis["genres"].get(genre) for genre in _GENRES}
        for (name, counts), theirs in zip(parts.items(), published, strict=True):
            lines.append([label, run.corpus, name, beside(counts and 100 * counts["f1"], theirs)])
    yield Table(result.title, ["Model", "Corpus", "Split", "F1"], lines, BESIDE_THE_PAPERS)


def _learning_curves(lab: Lab, result: Result) -> Iterator[Table]:
    curves = {
        label: learning_curve(lab.models.archive(run.corpus, run.model).parent)
        for label, run, _ in result.rows
    }
    yield curves_table(result.title, "Epoch", "Dev F1", curves, "Greedy tags, without smoothing.")


def _harmed_by_constraints(lab: Lab, result: Result) -> Iterator[Table]:
    def correct(gold: Frame, predicted: Frame) -> int:
        return sum(verdict is CORRECT for _, verdict in judge(gold, predicted))

    free, constrained = (lab.outcome(row.run) for row in result.rows)
    lines = [
        [to_answer(sentence)["verbs"][number]["description"] for sentence in versions]
        for versions in zip(free.gold, free.predicted, constrained.predicted, strict=True)
        for number, (gold, before, after) in enumerate(
            zip(*(sentence.frames for sentence in versions), strict=True)
        )
        if correct(gold, after) < correct(gold, before)
    ]
    shortest = sorted(lines, key=lambda line: len(line[0]))[:_EXAMPLES]
    note = f"The constraints cost a correct argument in {len(lines)} frames. The shortest follow."
    yield Table(result.title, ["Gold", *(row.label for row in result.rows)], shortest, note)


def _penalties(lab: Lab, result: Result) -> Iterator[Table]:
    without = {"0": 100 * lab.outcome(ENSEMBLE).analysis["overall"]["f1"]}
    series: dict[str, dict[str, float]] = {}
    for label, run, _ in result.rows:
        for _, penalty in run.constraints:
            f1 = 100 * lab.outcome(run).analysis["overall"]["f1"]
            series.setdefault(label, dict(without))[str(penalty)] = f1
    lines = [[str(p), *(f"{own[str(p)]:.1f}" for own in series.values())] for p in _PENALTIES]
    yield Table(result.title, ["Penalty", *series], lines, plot=Plot("Penalty", "F1", series))


_BEST = [Row("Ensemble", ENSEMBLE)]
RESULTS = {
    "2017-table-1": Result("CoNLL-2005, with gold predicates", _TABLE_1, _SCORES),
    "2017-table-2": Result("CoNLL-2012, with gold predicates", _TABLE_2, _SCORES),
    "2017-table-3": Result(
        "Predicate detection and end-to-end SRL",
        TABLE_3,
        measured("Predicate P", "Predicate R", "Predicate F1", "P", "R", "F1", LOSS_FROM_DETECTION),
    ),
    "2017-table-4": Result("The error that each oracle removes", _BEST, _error_shares),
    "2017-table-5": Result("Label confusion", _BEST, _confusion),
    "2017-table-6": Result(
        "Tags without BIO decoding",
        _TABLE_6,
        measured(
            "F1", "Token accuracy", "BIO violations a token", "Entropy", "Entropy at violations"
        ),
    ),
    "2017-table-7": Result("Violations and agreement with syntax", _TABLE_7, CONSISTENCY, True),
    "2017-table-8": Result("Decoding with parses, by genre", _TABLE_8, _genres),
    "2017-figure-2": Result("Learning curves of the ablations", _FIGURE_2, _learning_curves),
    "2017-figure-3": Result("F1 after each oracle", _BEST, analysed("Oracle transformations")),
    "2017-figure-4": Result("Attachment errors", _BEST, analysed("Attachment errors"), True),
    "2017-figure-5": Result(
        "F1 by distance", _DEPTHS, analysed("F1 by distance from the predicate")
    ),
    "2017-figure-6": Result(
        "Frames that the SRL constraints make worse",
        [*_BEST, Row("U and C enforced", _WITH_SRL_CONSTRAINTS)],
        _harmed_by_constraints,
    ),
    "2017-figure-7": Result("F1 against the syntax penalty", _FIGURE_7, _penalties),
}
