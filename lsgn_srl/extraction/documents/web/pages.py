"""A web page's main text. trafilatura says where that lies in a page that does not mark it."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any

from lsgn_srl.extraction.documents.options import Read, ReadOptions
from lsgn_srl.extraction.documents.text import Piece, joined_document
from lsgn_srl.extraction.documents.web.visible import Shown, parse, shown_blocks
from lsgn_srl.io import files
from lsgn_srl.io.errors import Notice
from lsgn_srl.io.files import PathLike
from lsgn_srl.language.blocks import CLOSED
from lsgn_srl.structures.document import CELL, HEADING, ITEM, SetAside

_FURNITURE_TAGS = frozenset("nav aside footer button select textarea menu".split())
_FURNITURE_ROLES = frozenset("navigation complementary contentinfo banner search dialog".split())
# Such a name counts only on an element that has links or controls in it as well.
_FURNITURE_NAMES = re.compile(
    r"(?<![a-z])(comments?|commentlist|share|sharing|sharedaddy|social|related|newsletter|subscribe"
    r"|promo|ads?|advert\w*|cookies?|sidebar|breadcrumbs?|byline|author|tags|footer|nav|menu"
    r"|\w*gallery|carousel|slideshow)(?![a-z])",
    re.I,
)
# Of all text in the page. Articles with less are teasers for other pages.
_LEAST_SHARE = 0.25
# Below this many characters, trafilatura has too little to go by.
_SHORT_PAGE = 500
# Above the title, a line of fewer words is a label, such as the section's name.
_LEAD = 5
# A teaser or a prompt has at most this many characters.
_BOX = 400
_PROMPT = re.compile(
    r"(?i)(read (more|next|also)|also read|see also|related( \w+)?|more|recommended) ?[:|–—]"
    r"|(.*[.!?] )?((please |to \w+,? )?(subscribe|sign up)|get (our|the latest)|follow us)\b"
)
_DECLARES_CHARSET = re.compile(rb"(?i)<(meta[^>]+charset|\?xml[^>]+encoding)|^(\xff\xfe|\xfe\xff)")


def _size(blocks: Sequence[Shown]) -> int:
    return sum(len(block.text) - block.linked for block in blocks)


def _within(blocks: Sequence[Shown], elements: Sequence[Any]) -> list[Shown]:
    inside = {inner for element in elements for inner in element.iter()}
    return [block for block in blocks if block.element in inside]


def _found_by_trafilatura(page: str, blocks: Sequence[Shown]) -> Any:
    """The narrowest element around the paragraphs that it takes."""
    import trafilatura

    taken = re.sub(r"\W", "", trafilatura.extract(page, include_comments=False) or "")
    long = (block for block in blocks if len(block.text) > 60 and block.kind != HEADING)
    lines = [
        [block.element, *block.element.iterancestors()]
        for block in long
        if re.sub(r"\W", "", block.text)[:40] in taken
    ]
    if len(taken) < _SHORT_PAGE or len(lines) < 2:
        return None
    shared = set(lines[0]).intersection(*lines)
    around = next(element for element in lines[0] if element in shared)
    while around.tag in ("section", "ul", "ol", "table", "tbody", "blockquote"):  # It has siblings.
        around = around.getparent()
    return around


def _main_elements(page: str, root: Any, blocks: Sequence[Shown]) -> list[Any]:
    main, articles = map(
        root.xpath, ("//main | //*[@role='main']", "//article[not(ancestor::article)]")
    )
    in_main, in_articles = _within(blocks, main), _within(blocks, articles)
    # Beside its article, the main part may have only labels.
    beside = (block for block in set(in_main) - set(in_articles) if block.kind != HEADING)
    has_more = any(block.text[-1] in '.!?”"' or len(block.text) > 60 for block in beside)
    for marked, own in (
        (main, in_main if has_more else []),
        (articles, in_articles),
        (main, in_main),
    ):
        if _size(own) >= _LEAST_SHARE * _size(blocks) > 0:
            return marked
    found = _found_by_trafilatura(page, blocks)
    return [root if found is None else found]


def _is_a_prompt(element: Any) -> bool:
    """A box that asks for an address, or a line with a link that asks to read or to subscribe."""
    if element.tag not in ("p", "div", "section", "form") or len(text := _text(element)) > _BOX:
        return False
    if element.xpath("./input[@type='email'] | ./form//input[@type='email']"):
        return True
    is_a_line = not element.xpath(".//p | .//div")
    return is_a_line and bool(_PROMPT.match(text) and element.xpath(".//a[@href]"))


def _is_a_teaser(element: Any) -> bool:
    """A small box that opens with a heading, all of which is a link to another page."""
    headings = element.xpath("./*[self::h2 or self::h3 or self::h4 or self::h5] | ./*/h2 | ./*/h3")
    if len(headings) != 1 or len(text := _text(element)) > _BOX:
        return False
    links = headings[0].xpath("(.//a | parent::a)[@href][not(starts-with(@href, '#'))]")
    return (
        bool(links)
        and text.startswith(_text(headings[0]))
        and _text(headings[0]) in _text(links[0])
    )


def _has_text_after(element: Any) -> bool:
    """Before more of the article, such a box is one of its own items."""
    return element.tag != "article" and any(
        len(_text(other)) > _BOX / 4 for other in element.itersiblings("p")
    )


def _text(element: Any) -> str:
    return " ".join("".join(element.itertext()).split())


def _is_furniture(element: Any, is_marked: bool) -> bool:
    if element.tag in _FURNITURE_TAGS or element.get("role") in _FURNITURE_ROLES:
        return True
    if element.tag == "header":
        return not is_marked
    if _is_a_prompt(element) or (_is_a_teaser(element) and not _has_text_after(element)):
        return True
    if not _FURNITURE_NAMES.search(f"{element.get('id', '')} {element.get('class', '')}"):
        return False
    is_titled = element.tag in ("section", "article") and element.find("p") is not None
    return not is_titled and bool(element.xpath(".//a[@href] | .//form | .//input | .//button"))


def _main_blocks(page: str, root: Any, blocks: Sequence[Shown]) -> list[Shown]:
    main = _main_elements(page, root, blocks)
    own = _within(blocks, main)
    is_marked = main[0].tag in ("main", "article")
    furniture = [e for top in main for e in top.iterdescendants() if _is_furniture(e, is_marked)]
    # A class on the wrapper of the text itself shows nothing.
    paragraphs = [block for block in own if len(block.text) > 100]
    first = paragraphs[0].element if paragraphs else None
    wrappers = set() if first is None else {first, *first.iterancestors()}

    def wraps_the_text(element: Any) -> bool:
        return element in wrappers and 2 * _size(_within(own, [element])) > _size(own)

    furniture = [e for e in furniture if e.tag in _FURNITURE_TAGS or not wraps_the_text(e)]
    unwanted = set(_within(own, furniture))
    kept = [block for block in own if block not in unwanted and not _is_a_link(block)]
    return _without_titles(kept)


def _is_a_link(block: Shown) -> bool:
    is_data = block.kind in (CELL, ITEM) and block.linked < len(block.text)
    return block.linked > 0.8 * len(block.text) and not CLOSED.search(block.text) and not is_data


def _without_titles(blocks: list[Shown]) -> list[Shown]:
    """The title is metadata, and a heading with no text after it points to another page."""
    body = list(blocks)
    opening = list(
        takewhile(lambda block: block.kind == HEADING or not CLOSED.search(block.text), body)
    )
    if title := next((block for block in opening if block.element.tag == "h1"), None):
        # With its byline and its date, if they have a box of their own.
        box = _within(body, [title.element.getparent()])
        last = box[-1] if set(box) <= set(opening) and len(box) < len(body) else title
        first = box[0] if last is not title else title
        lead = [block for block in body[: body.index(first)] if len(block.text.split()) >= _LEAD]
        body = lead + body[body.index(last) + 1 :]
    while body and body[-1].kind == HEADING:
        body.pop()
    return body or blocks


def read(path: PathLike, options: ReadOptions) -> Iterator[Read]:
    import trafilatura
    from trafilatura.utils import decode_file

    if options.encoding == files.UTF_8 and _DECLARES_CHARSET.search(raw := files.read_bytes(path)):
        page = decode_file(raw)
    else:
        page = files.read_text(path, options.encoding)
    root, is_whole = parse(page)
    if not is_whole:
        yield Notice(f"{path}: its tags nest too deeply, so the end of the page was not read")
    set_aside: list[SetAside] = []
    blocks = shown_blocks(root, set_aside)
    main = _main_blocks(page, root, blocks)
    kept = set(main)
    set_aside += (SetAside("page furniture", block.text) for block in blocks if block not in kept)
    found = trafilatura.extract_metadata(page, extensive=False) if blocks else None
    metadata = {name: getattr(found, name, None) for name in ("title", "author", "date")}
    pieces = (Piece(block.kind, block.text) for block in main)
    yield joined_document(path, pieces, metadata=metadata, set_aside=tuple(set_aside))
