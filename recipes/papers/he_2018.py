"""The tables and figures of He et al. 2018. Every number written here is the paper's."""

from collections.abc import Iterator

from lsgn_srl.analysis.drawing.model_tables import model_tables
from lsgn_srl.analysis.drawing.tables import Table
from recipes.papers import he_2017
from recipes.papers.inputs import CONLL_2005, CONLL_2012, ONTONOTES
from recipes.papers.lab import Lab, Run
from recipes.papers.results import BESIDE_THE_PAPERS, Result, Row, analysed, beside, measured

UNIQUE_CORE_ROLES = (("unique_core_roles", "hard"),)
_GIVEN = Run(CONLL_2005, "span_graph_gold_predicates")
_FIGURE_4_SENTENCE = "Priscilla says her mother should have been transported by ambulance"

# P, R and F1 with ELMo, and without it.
_END_TO_END = {
    (CONLL_2005, "dev"): ((None, None, 85.3), (None, None, 81.6)),
    (CONLL_2005, "WSJ"): ((84.8, 87.2, 86.0), (81.2, 83.9, 82.5)),
    (CONLL_2005, "Brown"): ((73.9, 78.4, 76.1), (69.7, 71.9, 70.8)),
    (CONLL_2012, "dev"): ((None, None, 83.0), (None, None, 79.4)),
    (CONLL_2012, "test"): ((81.9, 84.0, 82.9), (79.4, 80.1, 79.8)),
}
_TABLE_1 = [
    Row(label, Run(corpus, model, split, gold_predicates=False), figures)
    for (corpus, split), (with_elmo, without) in _END_TO_END.items()
    for label, model, figures in (
        ("Span graph with ELMo", "span_graph_elmo", with_elmo),
        ("Span graph", "span_graph", without),
    )
] + [row._replace(published=row.published[3:6]) for row in he_2017.TABLE_3]
_TABLE_2 = [
    Row(label, Run(corpus, model, split), [f1])
    for label, model, figures in (
        ("Span graph with ELMo", "span_graph_gold_predicates_elmo", (87.4, 80.4, 85.5)),
        ("Ensemble of taggers", "ensemble", (84.6, 73.6, 83.4)),
        ("Span graph", "span_graph_gold_predicates", (83.9, 73.7, 82.1)),
        ("Tagger", "tagger", (83.1, 72.1, 81.7)),
    )
    for (corpus, split), f1 in zip(
        ((CONLL_2005, "WSJ"), (CONLL_2005, "Brown"), (ONTONOTES, "test")), figures, strict=True
    )
]
_COMPARED = [Row("Span graph", _GIVEN, (82.3, 95.0, 69, 7, 105)), *he_2017.DEEPEST]
_TABLE_3 = [
    he_2017.GOLD,
    Row(
        "Span graph, U enforced",
        _GIVEN._replace(constraints=UNIQUE_CORE_ROLES),
        (82.4, 95.1, 0, 8, 104),
    ),
    *_COMPARED,
]
_TABLE_4 = [
    Row("", Run(CONLL_2012, "", "train"), (2.8, 75, 189)),
    Row("", Run(CONLL_2012, "", "dev"), (0.3, 9.6, 24)),
    Row("", Run(CONLL_2012, "", "test"), (0.3, 9.5, 24)),
    Row("", Run(ONTONOTES, "", "train"), (11, 116, 253)),
    Row("", Run(ONTONOTES, "", "dev"), (1.5, 16, 35)),
]


def _sizes(lab: Lab, result: Result) -> Iterator[Table]:
    lines = []
    for _, run, published in result.rows:
        sentences = lab.sentences(run.corpus, run.split)
        documents = {(sentence.document, sentence.part) for sentence in sentences}
        sizes = len(documents), len(sentences), sum(len(one.frames) for one in sentences)
        cells = (beside(size / 1000, theirs) for size, theirs in zip(sizes, published, strict=True))
        lines.append([run.corpus, run.split, *cells])
    columns = ["Corpus", "Split", "Documents", "Sentences", "Predicates"]
    yield Table(result.title, columns, lines, BESIDE_THE_PAPERS)


def _beams(lab: Lab, result: Result) -> Iterator[Table]:
    from lsgn_srl.plugin.inspection.beams import sentence_beams

    engine = lab.engine(result.rows[0].run)
    sentence = engine.splitter.sentence(_FIGURE_4_SENTENCE)
    yield from model_tables({"beams": sentence_beams(engine, sentence)})


def _beam_recall(lab: Lab, result: Result) -> Iterator[Table]:
    from lsgn_srl.plugin.inspection.report import inspect

    run = result.rows[0].run
    figures, _ = inspect(lab.engine(run), lab.sentences(run.corpus, run.split), None)
    yield from model_tables(figures)


RESULTS = {
    "2018-table-1": Result(
        "End-to-end SRL", _TABLE_1, measured("P", "R", "F1", "Complete sentences")
    ),
    "2018-table-2": Result("With gold predicates", _TABLE_2, measured("F1", "Complete predicates")),
    "2018-table-3": Result(
        "Violations and agreement with syntax", _TABLE_3, he_2017.CONSISTENCY, True
    ),
    "2018-table-4": Result("The corpora's sizes, in thousands", _TABLE_4, _sizes),
    "2018-figure-4": Result(
        "One sentence's beams", [Row("", Run(CONLL_2005, "span_graph"))], _beams
    ),
    "2018-figure-5": Result(
        "The recall of the beams", [Row("", Run(CONLL_2012, "span_graph"))], _beam_recall
    ),
    "2018-figure-6": Result(
        "F1 by distance", _COMPARED, analysed("F1 by distance from the predicate")
    ),
}
