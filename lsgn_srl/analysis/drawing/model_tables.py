"""The tables of a report that concern a model's insides, or its training."""

from collections.abc import Iterator, Mapping
from typing import Any

from lsgn_srl.analysis.drawing.plots import Plot
from lsgn_srl.analysis.drawing.tables import Table, percent, system_tables, words
from lsgn_srl.analysis.report import Analysis

Curves = Mapping[str, Mapping[Any, float]]


def curves_table(title: str, x_label: str, y_label: str, curves: Curves, note: str = "") -> Table:
    steps = sorted({x for curve in curves.values() for x in curve})
    rows = [[f"{x:g}", *(percent(curve.get(x)) for curve in curves.values())] for x in steps]
    series = {name: {x: 100 * y for x, y in curve.items()} for name, curve in curves.items()}
    return Table(title, [x_label, *curves], rows, note, Plot(x_label, y_label, series))


def model_tables(model: Analysis) -> Iterator[Table]:
    if "beam_recall" in model:
        note = "Of gold spans, and of the predicates that have arguments."
        table = curves_table("Beam recall", "Kept a word", "Recall", model["beam_recall"], note)
        rules = model.get("pos_rules", {}).items()
        points = {f"POS: {name}": {rule["per_word"]: 100 * rule["recall"]} for name, rule in rules}
        yield table._replace(plot=table.plot and table.plot.with_series(points))
        rows = [[name, f"{r['per_word']:.2f}", percent(r["recall"])] for name, r in rules]
        yield Table("Predicates by gold part of speech", ["Rule", "Kept a word", "Recall"], rows)
    for name, beam in model.get("beams", {}).items():
        rows = [[item["text"], f"{item['score']:.2f}"] for item in beam]
        yield Table(f"The beam of {name}", ["Span", "Unary score"], rows)
    if "tags" in model:
        rows = [[words(key), f"{value:.4g}"] for key, value in model["tags"].items()]
        note = "The likeliest tag at each token, with gold predicates. Entropies are in nats."
        yield Table("Tags before decoding", ["Measure", "Value"], rows, note)
    if "syntax_penalties" in model:
        curve = model["syntax_penalties"]
        note = "A* with the corpus's own trees and gold predicates."
        table = curves_table("F1 against the syntax penalty", "Penalty", "F1", {"F1": curve}, note)
        # The penalties span orders of magnitude, so they are spaced evenly.
        even = {"A*": {f"{x:g}": 100 * y for x, y in curve.items()}}
        yield table._replace(plot=Plot("Penalty", "F1", even))


def report_tables(report: Analysis) -> list[Table]:
    """Every table of a report that has a row."""
    tables = [*system_tables(report), *model_tables(report.get("model", {}))]
    tables.append(
        curves_table("Learning curves", "Epoch", "Dev F1", report.get("learning_curves", {}))
    )
    return [table for table in tables if table.rows]
