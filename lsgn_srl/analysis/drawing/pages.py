"""Frames and reports as HTML that needs no network and runs no script."""

from collections.abc import Iterable, Iterator

from jinja2 import Environment, PackageLoader, StrictUndefined

from lsgn_srl.analysis.drawing.layout import SentenceView
from lsgn_srl.analysis.drawing.model_tables import report_tables
from lsgn_srl.analysis.drawing.tables import Table, examples, words
from lsgn_srl.analysis.report import Analysis
from lsgn_srl.io.safe_text import visible


def _shown(value: object) -> object:
    return visible(value) if type(value) is str else value  # Markup is a subclass, and is ours.


_TEMPLATES = Environment(
    loader=PackageLoader("lsgn_srl.analysis.drawing"),
    autoescape=True,
    finalize=_shown,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def frames_page(sentences: Iterable[SentenceView], title: str) -> Iterator[str]:
    return _TEMPLATES.get_template("frames.html").generate(sentences=sentences, title=title)


def frames_fragment(sentences: Iterable[SentenceView]) -> str:
    """For a notebook: the styles reach nothing outside the fragment."""
    return _TEMPLATES.get_template("fragment.html").render(sentences=sentences)


def tables_page(tables: Iterable[Table], title: str, **further: object) -> Iterator[str]:
    parts = {"examples": {}, "skipped": {}, **further}
    return _TEMPLATES.get_template("report.html").generate(title=title, tables=tables, **parts)


def report_page(report: Analysis, title: str) -> Iterator[str]:
    skipped = {words(key): reason for key, reason in report["skipped"].items()}
    return tables_page(report_tables(report), title, examples=examples(report), skipped=skipped)
