"""Draw frames in the terminal or as a page: gold data, predictions, or the two compared.

Example: lsgn-srl show predictions.jsonl --gold ewt/dev.gold_conll --errors --html errors.html
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from lsgn_srl import files, formats
from lsgn_srl.commands.options import add_from, positive
from lsgn_srl.errors import SrlError
from lsgn_srl.formats.corpus import require_words, source_files
from lsgn_srl.scoring.alignment import paired_sentences, with_words
from lsgn_srl.visualization.layout import SentenceView, compare, view


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="FILE", nargs="?", default="-", help="default: standard input")
    add("--gold", metavar="GOLD", help="compare FILE with this corpus")
    add("--errors", action="store_true", help="with --gold, only the sentences that differ")
    add("--first", metavar="N", type=positive, default=1, help="start at sentence N")
    add("--limit", metavar="N", type=positive, help="draw at most N sentences")
    add("--html", metavar="FILE", help="write a page")
    add_from(parser)


def _views(options: argparse.Namespace) -> Iterator[SentenceView]:
    sentences = formats.read(options.input, options.source_format)
    if not options.gold:
        for number, sentence in enumerate(require_words(sentences), 1):
            yield view(sentence, number)
        return
    pairs = paired_sentences(formats.read(options.gold, options.source_format), sentences)
    for number, (gold, predicted) in enumerate(pairs, 1):
        [gold] = require_words([with_words(gold, predicted)])
        yield compare(gold, predicted, number)


def run(options: argparse.Namespace) -> None:
    from lsgn_srl.visualization import pages, terminal

    if options.errors and not options.gold:
        raise SrlError("--errors needs --gold")
    later = islice(_views(options), options.first - 1, None)
    views = islice((v for v in later if v.differs or not options.errors), options.limit)
    if not options.html:
        terminal.print_frames(views)
        return
    inputs = [file for path in (options.input, options.gold) if path for file in source_files(path)]
    title = "Frames" if options.input == files.STANDARD_STREAM else PurePath(options.input).name
    with files.writing(options.html, inputs=inputs) as stream:
        stream.writelines(pages.frames_page(views, title))
