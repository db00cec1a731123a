"""A report as titled tables, some of them with a plot, for the terminal and the page alike."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lsgn_srl.analysis.drawing.layout import SentenceView, compare
from lsgn_srl.analysis.drawing.plots import Plot
from lsgn_srl.analysis.report import Analysis

# The commonest roles and categories are shown; the JSON has all of them.
_MOST = 10


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    plot: Plot | None = None


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{100 * rate:.2f}"


def words(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _overall(report: Analysis) -> Iterator[Table]:
    systems = report["systems"].items()
    rows = [
        [name, *(percent(s["overall"][key]) for key in ("precision", "recall", "f1"))]
        + ["{} to {}".format(*map(percent, s["f1_interval"]))]
        + [percent(s["complete_predicates"])]
        for name, s in systems
    ]
    note = "Complete: gold predicates with no missed and no excess argument."
    yield Table("Overall", ["System", "P", "R", "F1", "95% interval", "Complete"], rows, note)
    rows = [
        [name, *(percent(s["predicates"][key]) for key in ("precision", "recall", "f1"))]
        + [percent(s["predicates_with_arguments_recall"]), percent(s["sense_accuracy"])]
        for name, s in systems
    ]
    columns = ["System", "P", "R", "F1", "R, with arguments", "Sense accuracy"]
    yield Table("Predicate detection", columns, rows)
    rows = [
        [t["first"], t["second"], f"{100 * t['f1_difference']:+.2f}", f"{t['p_value']:.4f}"]
        for t in report["paired_tests"]
    ]
    note = "Two-sided approximate randomisation over sentences."
    yield Table("Paired tests", ["First", "Second", "F1, second less first", "p"], rows, note)


def _oracles(systems: Mapping[str, Analysis]) -> Table:
    steps = list(next(iter(systems.values()))["oracles"])

    def cell(step: Mapping[str, float]) -> str:
        return percent(step["f1"]) + (f" ({step['error_share']:.1%})" if step["fixes"] else "")

    rows = [[words(key), *(cell(s["oracles"][key]) for s in systems.values())] for key in steps]
    series = {n: {words(k): 100 * s["oracles"][k]["f1"] for k in steps} for n, s in systems.items()}
    note = "F1 over spans after each step, and the share of the error that the step removed."
    return Table("Oracle transformations", ["Step", *systems], rows, note, Plot("", "F1", series))


def _confusion(name: str, matrix: Mapping[str, Mapping[str, int]]) -> Table:
    involved: Counter[str] = Counter()
    for gold, row in matrix.items():
        involved.update(row)
        involved[gold] += sum(row.values())
    shown = sorted(role for role, _ in involved.most_common(_MOST))
    labels = [role.removeprefix("ARGM-").removeprefix("AM-") for role in shown]
    rows = [
        [label, *(str(matrix.get(gold, {}).get(role, "·")) for gold in shown)]
        for role, label in zip(shown, labels, strict=True)
    ]
    note = "Spans with the right boundaries and the wrong role. Rows: predicted. Columns: gold."
    return Table(f"Label confusion: {name}", ["", *labels], rows, note)


def _attachments(systems: Mapping[str, Analysis]) -> Table:
    totals = sum((Counter(s["attachments"]) for s in systems.values()), Counter[str]())
    shown = [category for category, _ in totals.most_common(_MOST)]
    series = {n: {key: s["attachments"].get(key, 0) for key in shown} for n, s in systems.items()}
    rows = [[key, *(str(counts[key]) for counts in series.values())] for key in shown]
    note = "The syntactic category of the second span, in merge and split errors."
    plot = Plot("", "Errors", series, bars=True)
    return Table("Attachment errors", ["Category", *systems], rows, note, plot)


def _f1(counts: Mapping[str, float] | None) -> float | None:
    """An empty group has none."""
    if counts and counts["correct"] + counts["excess"] + counts["missed"]:
        return counts["f1"]
    return None


def _breakdown(systems: Mapping[str, Analysis], key: str, title: str, column: str) -> Table:
    """Each group's F1, beside its number of gold arguments."""
    gold = {
        group: counts["correct"] + counts["missed"]
        for system in systems.values()
        for group, counts in system[key].items()
    }
    scores = {name: {g: _f1(s[key].get(g)) for g in gold} for name, s in systems.items()}
    rows = [
        [group, str(size), *(percent(own[group]) for own in scores.values())]
        for group, size in gold.items()
    ]
    if key != "distances":
        return Table(title, [column, "Gold", *systems], sorted(rows, key=lambda row: -int(row[1])))
    series = {
        name: {group: math.nan if f1 is None else 100 * f1 for group, f1 in own.items()}
        for name, own in scores.items()
    }
    return Table(title, [column, "Gold", *systems], rows, plot=Plot(column, "F1", series))


def _consistency(report: Analysis) -> Table:
    rows = [
        [name, *map(str, part["violations"].values()), percent(part.get("constituent_agreement"))]
        for name, part in [("Gold", report["gold"]), *report["systems"].items()]
    ]
    note = "U: repeated core roles. C: C-X with no X before it. R: R-X with no X."
    note += " Constituents are those of the corpus's trees, which in CoNLL-2005 are a parser's."
    columns = ["System", "U", "C", "R", "Constituents, %"]
    return Table("Violations and agreement with syntax", columns, rows, note)


def system_tables(report: Analysis) -> Iterator[Table]:
    systems, skipped = report["systems"], report["skipped"]
    if not systems:
        return
    yield from _overall(report)
    yield _oracles(systems)
    yield from (_confusion(name, system["confusion"]) for name, system in systems.items())
    if "attachments" not in skipped:
        yield _attachments(systems)
    for key, title, column in (
        ("distances", "F1 by distance from the predicate", "Words between"),
        ("predicate_classes", "F1 by the predicate's part of speech", "Class"),
        ("genres", "F1 by genre", "Genre"),
        ("labels", "F1 by role", "Role"),
    ):
        if key not in skipped:
            yield _breakdown(systems, key, title, column)
    yield _consistency(report)


def examples(report: Analysis) -> dict[str, dict[str, list[SentenceView]]]:
    """For each system and each kind of error that it made, a few sentences."""
    found: dict[str, Any] = {}
    for name, system in report["systems"].items():
        for oracle, mistakes in system.get("examples", {}).items():
            if mistakes:
                found.setdefault(name, {})[words(oracle)] = [compare(*m.sides()) for m in mistakes]
    return found
