"""The explorer and its events as one file, which opens offline and can load nothing."""

import base64
import gzip
import hashlib
import json
from collections.abc import Iterator, Sequence

from lsgn_srl.extraction.explorer import STATIC
from lsgn_srl.extraction.explorer.data import report_data
from lsgn_srl.extraction.queries.selection import Question
from lsgn_srl.extraction.queries.tables import SavedTables
from lsgn_srl.io.files import UTF_8

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; \
style-src 'unsafe-inline'; script-src data: {digests}">
<title>Who did what to whom</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<script type="importmap">{modules}</script>
<script type="module">{start}</script>
</head>
<body>
<main>
<h1>Who did what to whom</h1>
<div id="explorer"><p role="status">Opening the events… This needs JavaScript.</p></div>
</main>
<script id="events" type="text/plain">"""


def _modules() -> str:
    """An import map, by which the components find each other with no file beside the report."""
    sources = {
        p.name: p.read_bytes().replace(b'from "./', b'from "') for p in sorted(STATIC.glob("*.js"))
    }
    urls = {
        n: f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(s).decode()}"
        for n, s in sources.items()
    }
    return json.dumps({"imports": urls})


def report(
    tables: SavedTables, question: Question, by: Sequence[str], of: Sequence[str], top: int | None
) -> Iterator[str]:
    data = report_data(tables, question, by, of) | {"top": top}
    modules, start = _modules(), 'import "report.js";'
    digests = (
        base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
        for text in (modules, start)
    )
    style = (STATIC / "explorer.css").read_text(UTF_8)
    yield _PAGE.format(
        digests=" ".join(f"'sha256-{d}'" for d in digests),
        style=style,
        modules=modules,
        start=start,
    )
    packed = gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)
    yield base64.b64encode(packed).decode()
    yield "</script>\n</body>\n</html>\n"
