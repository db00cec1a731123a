"""According to whom an event is so: the nearest one who is said to say, write or believe it."""

from lsgn_srl.extraction.entities.short_forms import ShortForms
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Attribution


def _size(report: Attribution) -> int:
    return sum(span.end - span.start for span in report.content)


def source_of(forms: ShortForms, index: int, parsed: Parsed, predicate: int) -> str | None:
    """A report within a quotation is nearer than the quotation's speaker."""
    holding = [
        report
        for report in forms.reports[index]
        if report.source
        and report.cue != predicate
        and any(s.covers(predicate) for s in report.content)
    ]
    if holding and (source := min(holding, key=_size).source):
        return forms.of(index, source).short
    speaker = forms.speaker_of(index, predicate) if parsed.is_near_quotations else None
    return forms.of(*speaker).short if speaker else None
