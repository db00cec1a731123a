"""Frames and reports in the terminal. Users' text is never read as markup or as an escape code."""

from collections.abc import Iterable, Iterator

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from lsgn_srl.analysis.drawing.layout import FrameView, Segment, SentenceView
from lsgn_srl.analysis.drawing.model_tables import report_tables
from lsgn_srl.analysis.drawing.tables import Table, examples, words
from lsgn_srl.analysis.report import Analysis
from lsgn_srl.io.safe_text import visible

_STYLES = {
    "verb": "bold reverse",
    "core0": "blue",
    "core1": "green",
    "core2": "magenta",
    "core": "cyan",
    "modifier": "yellow",
}
# Where the output is no terminal, lines are not wrapped.
_UNWRAPPED = 1_000_000


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def _console() -> Console:
    return _Console() if _Console().is_terminal else _Console(width=_UNWRAPPED)


def _text(text: str, style: str = "") -> Text:
    return Text(visible(text), style)


def _segment(segment: Segment) -> Text:
    if not segment.role:
        return _text(segment.text)
    if segment.verdict:
        return _text(f"[✗ {segment.verdict} {segment.role}: {segment.text}]", "red underline")
    return _text(f"[{segment.role}: {segment.text}]", _STYLES[segment.kind])


def _frame_rows(frame: FrameView) -> Iterator[tuple[str, str, Text]]:
    """Each line's title, side and text. A last line says what the roleset and its roles mean."""
    for row in frame.rows:
        for lane, line in enumerate(row.lines or [[Segment("(no frame)")]]):
            title = frame.title if row is frame.rows[0] and not lane else ""
            yield title, "" if lane else row.side, Text(" ").join(map(_segment, line))
    notes = [frame.gloss, *(f"{role} = {meaning}" for role, meaning in frame.meanings.items())]
    if any(notes):
        yield "", "", _text("; ".join(filter(None, notes)), "dim")


def _print_sentence(console: Console, sentence: SentenceView) -> None:
    number = "" if sentence.number is None else f"{sentence.number}. "
    console.print(_text(number + sentence.text, "bold"))
    rows = [row for frame in sentence.frames for row in _frame_rows(frame)]
    width = min(20, max((len(title) for title, _, _ in rows), default=0))
    sides = max((len(side) for _, side, _ in rows), default=0)
    for title, side, line in rows:
        lead = _text(f"  {title:<{width}}  " + (f"{side:<{sides}}  " if sides else ""), "dim")
        room = max(20, console.width - lead.cell_len)
        for part in line.wrap(console, room):
            part.rstrip()
            console.print(Text.assemble(lead, part), soft_wrap=True)
            lead = Text(" " * lead.cell_len)
    console.print()


def print_frames(sentences: Iterable[SentenceView]) -> None:
    console = _console()
    for sentence in sentences:
        _print_sentence(console, sentence)


def _print_table(console: Console, table: Table) -> None:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for number, column in enumerate(table.columns):
        grid.add_column(_text(column), justify="right" if number else "left", overflow="fold")
    for row in table.rows:
        grid.add_row(*map(_text, row))
    console.print(_text(table.title, "bold"))
    if table.note:
        console.print(_text(table.note, "dim"))
    console.print(grid)
    console.print()


def print_report(report: Analysis) -> None:
    """The terminal shows one example of each kind of error, and the page all of them."""
    console = _console()
    for table in report_tables(report):
        _print_table(console, table)
    for name, kinds in examples(report).items():
        for kind, sentences in kinds.items():
            console.print(_text(f"{kind}: {name}", "underline"))
            _print_sentence(console, sentences[0])
    for key, reason in report["skipped"].items():
        console.print(_text(f"{words(key)}: left out, as {reason}."))
