"""Draw frames in the terminal or as a page: gold data, predictions, or the two compared.

Example: lsgn-srl show predictions.jsonl --gold ewt/dev.gold_conll --errors --html errors.html
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath
from typing import Any

from lsgn_srl import formats
from lsgn_srl.analysis.drawing.layout import AGAINST_GOLD, TWO_SYSTEMS, SentenceView, compare, view
from lsgn_srl.commands.options import add_from, positive, read_corpus, warn
from lsgn_srl.formats.corpus import require_words, source_files
from lsgn_srl.io import files, outputs
from lsgn_srl.io.errors import SrlError
from lsgn_srl.scoring.alignment import paired_sentences, with_words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="FILE", nargs="?", default="-", help="default: standard input")
    add("--gold", metavar="GOLD", help="compare FILE with this corpus")
    add("--against", metavar="OTHER", help="compare FILE with other predictions")
    add("--errors", action="store_true", help="in a comparison, only the sentences that differ")
    add("--first", metavar="N", type=positive, default=1, help="start at sentence N")
    add("--limit", metavar="N", type=positive, help="draw at most N sentences")
    add("--html", metavar="FILE", help="write a page")
    add_from(parser)


def _views(options: argparse.Namespace) -> Iterator[SentenceView]:
    if not (options.gold or options.against):
        settings: Any = {"encoding": options.encoding, "on_error": warn}
        sentences = formats.read(options.input, options.source_format, **settings)
        for number, sentence in enumerate(require_words(sentences), 1):
            yield view(sentence, number)
        return
    paths = (options.gold, options.input) if options.gold else (options.input, options.against)
    sides = AGAINST_GOLD if options.gold else TWO_SYSTEMS
    pairs = paired_sentences(*(read_corpus(path, options) for path in paths))
    for number, (one, two) in enumerate(pairs, 1):
        [one] = require_words([with_words(one, two)])
        yield compare(one, two, number, sides)


def run(options: argparse.Namespace) -> None:
    from lsgn_srl.analysis.drawing import pages, terminal

    other = options.gold or options.against
    if options.gold and options.against:
        raise SrlError("give --gold or --against, not both")
    if options.errors and not other:
        raise SrlError("--errors needs --gold or --against")
    later = islice(_views(options), options.first - 1, None)
    views = islice((v for v in later if v.differs or not options.errors), options.limit)
    if not options.html:
        terminal.print_frames(views)
        return
    inputs = [file for path in (options.input, other) if path for file in source_files(path)]
    title = "Frames" if options.input == files.STANDARD_STREAM else PurePath(options.input).name
    with outputs.writing(options.html, inputs=inputs) as stream:
        stream.writelines(pages.frames_page(views, title))
