"""The prose of a Markdown file, as blocks of the file's own text.

The parser says on which lines a block lies, and what its words are. They are found again in those
lines, and whatever lies between them is markup.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.extraction.documents.web.visible import parse, shown_blocks
from lsgn_srl.io import files
from lsgn_srl.io.files import PathLike
from lsgn_srl.io.safe_text import encodable
from lsgn_srl.language.cleaning import LINE_TAGS
from lsgn_srl.language.spelling import CITATION
from lsgn_srl.structures import Span
from lsgn_srl.structures.document import CELL, HEADING, ITEM, PARAGRAPH, Block, Document

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("text_join")
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n\w[\w -]*:.*?\n(---|\.\.\.)[ \t]*\r?$", re.S | re.M)
_FIELD = re.compile(r"""^(title|author|date):[ \t]*["']?(.*?)["']?\s*$""", re.M)
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
# A name in backticks is a word of its sentence. Longer code is left out.
_NAME = re.compile(r"\S{1,40}")
_TARGET = re.compile(r"\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])?")
_FOOTNOTE = re.compile(rf"{CITATION}:")
_KINDS = {"heading_open": HEADING, "td_open": CELL, "th_open": CELL, "list_item_open": ITEM}


class _Finder:
    """Goes through the text once, and collects where the words of each block lie."""

    def __init__(self, text: str) -> None:
        self._text, self._place, self._end = text, 0, 0
        self._words: list[Span] = []

    def enter(self, lines: Span) -> None:
        self._place, self._end, self._words = max(self._place, lines.start), lines.end, []

    def find(self, words: str, *, is_prose: bool = True) -> None:
        for word in words.split():
            if (start := self._text.find(word, self._place, self._end)) >= 0:
                self._place = start + len(word)
                if is_prose:
                    self._words.append(Span(start, self._place))

    def pass_target(self) -> None:
        if match := _TARGET.search(self._text, self._place, self._end):
            self._place = match.end()

    def block(self, kind: str) -> Iterator[Block]:
        if words := self._words:
            markup = (
                Span(one.end + match.start(), one.end + match.end())
                for one, two in pairwise(words)
                for match in re.finditer(r"\S+", self._text[one.end : two.start])
            )
            yield Block(kind, words[0].start, words[-1].end, tuple(markup))


def _find_inline(finder: _Finder, tokens: Sequence[Token]) -> None:
    in_bare_link = False
    for token in tokens:
        if token.markup == "autolink":
            in_bare_link = token.type == "link_open"
        elif token.type in ("link_close", "image"):
            finder.pass_target()
        elif token.type == "text_special":  # An entity stays for the cleaner; an escape goes.
            finder.find(token.markup if token.info == "entity" else token.content)
        elif token.type == "html_inline":
            finder.find(token.content, is_prose=bool(LINE_TAGS.fullmatch(token.content)))
        elif token.type == "code_inline":
            finder.find(token.content, is_prose=bool(_NAME.fullmatch(token.content)))
        elif token.type == "text":
            mark = _FOOTNOTE.match(token.content)
            finder.find(token.content[mark.end() if mark else 0 :], is_prose=not in_bare_link)


def _blocks(text: str, start: int) -> Iterator[Block]:
    body, finder = text[start:], _Finder(text)
    line_starts = list(accumulate(map(len, _LINE.findall(body)), initial=start))
    tokens = _PARSER.parse(body)
    for index, token in enumerate(tokens):
        if token.type in ("inline", "html_block") and token.map:
            lines = Span(*(line_starts[line] for line in token.map))
            if token.type == "inline":
                finder.enter(lines)
                _find_inline(finder, token.children or [])
                openers = (opener.type for opener in tokens[max(0, index - 2) : index])
                yield from finder.block(next(filter(None, map(_KINDS.get, openers)), PARAGRAPH))
            else:
                # Entities stay as they were typed, and a tag parts words, so that both are found.
                root, _ = parse(token.content.replace("&", "&amp;"))
                for kind, words, _, _ in shown_blocks(root, [], seam=" "):
                    finder.enter(lines)
                    finder.find(words)
                    yield from finder.block(kind)


def markdown_document(name: str, text: str) -> Document:
    """Each heading, paragraph, list item and table cell, without code blocks and link targets."""
    front = _FRONT_MATTER.match(text)
    blocks = tuple(_blocks(text, front.end() if front else 0))
    metadata = dict(_FIELD.findall(front[0])) if front else {}
    return Document(encodable(name), name, text, blocks, metadata)


def read(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    yield markdown_document(str(path), files.read_text(path, options.encoding))
