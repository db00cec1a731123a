"""The prose of a Markdown file."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from markdown_it.token import Token

_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FRONT_MATTER = re.compile(r"\A---[ \t]*\r?\n\w[\w -]*:.*?\n(---|\.\.\.)[ \t]*\r?$", re.S | re.M)
# A name in backticks is a word of its sentence. Longer code is left out.
_NAME = re.compile(r"\S{1,40}")


class _HtmlText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text, self._in_code = "", False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._in_code |= tag in ("script", "style", "pre", "code")
        self.text += "" if tag in ("a", "b", "i", "em", "strong", "span", "code") else "\n\n"

    def handle_endtag(self, tag: str) -> None:
        self._in_code &= tag not in ("script", "style", "pre", "code")

    def handle_data(self, data: str) -> None:
        self.text += "" if self._in_code else data


def _is_name(token: Token) -> bool:
    return token.type == "code_inline" and _NAME.fullmatch(token.content) is not None


def _inline_text(tokens: list[Token]) -> str:
    parts, in_bare_link = [], False
    for token in tokens:
        if token.markup == "autolink":
            in_bare_link = token.type == "link_open"
        elif token.type in ("softbreak", "hardbreak"):
            parts.append("\n")
        elif (token.type == "text" and not in_bare_link) or _is_name(token):
            parts.append(token.content)
    return "".join(parts)


def markdown_blocks(text: str) -> Iterator[str]:
    """Each heading, paragraph, list item and table cell, without code blocks and link targets."""
    for token in _PARSER.parse(_FRONT_MATTER.sub("", text)):
        if token.type == "inline":
            yield _inline_text(token.children or [])
        elif token.type == "html_block":
            html = _HtmlText()
            html.feed(token.content)
            yield html.text
