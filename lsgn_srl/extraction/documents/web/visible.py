"""The blocks of text that a browser would show."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from lsgn_srl.extraction.documents.note_marks import raised
from lsgn_srl.structures.document import CELL, HEADING, ITEM, PARAGRAPH, SetAside

# Any other element is inline, and never splits a sentence.
_BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu "
    "nav ol option p pre section select summary table tbody td textarea tfoot th thead tr "
    "ul".split()
)
_NO_TEXT = frozenset(
    "head title script style template svg iframe object canvas audio video rp".split()
)
_REASONS = {"rt": "reading aid", "noscript": "hidden text"}
_REASONS |= dict.fromkeys(["del", "s", "strike"], "deleted text")
_KINDS = {"li": ITEM, "td": CELL, "th": CELL} | {f"h{level}": HEADING for level in range(1, 7)}
_SHOWING = re.compile(r"(?<![\w-])(display|visibility|mso-hide)\s*:\s*([\w-]+)\s*(!important)?")
_HIDING = frozenset([("display", "none"), ("visibility", "hidden"), ("mso-hide", "all")])
_SELECTOR = re.compile(r"(\w*)(?:[.#][\w-]+)+")
_STRUCK = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.I)
_RAISED = re.compile(r"vertical-align\s*:\s*super", re.I)
_CONDITIONAL_RULES = re.compile(r"/\*.*?\*/|@[^{};]*\{(?:[^{}]*\{[^{}]*\})*[^{}]*\}", re.S)
_SPACE = re.compile(r"[ \t\r\n\f]+")
_CODE_SIGNS = re.compile(r"[{}<>=;_\\|]|\w\(")


class Shown(NamedTuple):
    kind: str
    text: str
    #: The innermost block element around it.
    element: Any
    #: How many of its characters lie in links.
    linked: int


class _Rule(NamedTuple):
    #: A higher one wins.
    rank: tuple[int, int, int]
    names: frozenset[str]
    body: str


def parse(html: str) -> tuple[Any, bool]:
    """The root, and whether the parser reached the end."""
    from lxml import etree

    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # The parser would drop whatever follows these.
    root = etree.fromstring(
        re.sub(r"(?i)</(body|html)\s*>", "", html).encode(errors="replace"), parser
    )
    is_whole = not any("depth" in error.message for error in parser.error_log)
    return etree.Element("html") if root is None else root, is_whole


def _rules_by_name(root: Any) -> dict[str, list[_Rule]]:
    """The page's own rules for ``.class``, ``#id`` and their like, by the last such name."""
    sheet = _CONDITIONAL_RULES.sub("", " ".join(style.text or "" for style in root.iter("style")))
    found = defaultdict(list)
    for order, (selectors, _, body) in enumerate(rule.partition("{") for rule in sheet.split("}")):
        if not re.search("display|visibility|line-through|vertical-align", body):
            continue
        for selector in map(str.strip, selectors.split(",")):
            *context, own = re.split(r"[\s>+~]+", selector)
            # Under a condition that is not checked here, a rule can show text but not hide it.
            is_sure = not context or re.search("display|visibility", body) and not _is_hiding(body)
            if is_sure and (match := _SELECTOR.fullmatch(own)):
                names = [*filter(None, [match[1]]), *re.findall(r"[.#][\w-]+", own)]
                rank = selector.count("#"), selector.count("."), order
                found[names[-1]].append(_Rule(rank, frozenset(names), body))
    return found


def _is_hiding(style: str) -> bool:
    """Of the values of one property, the last holds, unless an earlier one is important."""
    declared = sorted(_SHOWING.findall(style.lower()), key=lambda found: bool(found[2]))
    return not _HIDING.isdisjoint({name: value for name, value, _ in declared}.items())


def _is_code(pre: Any, text: str) -> bool:
    return pre.find(".//code") is not None or len(_CODE_SIGNS.findall(text)) > len(text.split()) / 5


class _Reader:
    def __init__(self, root: Any, set_aside: list[SetAside], seam: str) -> None:
        self._rules, self._set_aside, self._seam = _rules_by_name(root), set_aside, seam
        self._open, self._parts, self._linked = [root], [""], 0
        self._depths = {"a": 0, "pre": 0}

    def _style(self, element: Any) -> str:
        classes = (f".{name}" for name in element.get("class", "").split())
        names = {element.tag, f"#{element.get('id')}", *classes}
        rules = (
            rule for name in names for rule in self._rules.get(name, ()) if rule.names <= names
        )
        return ";".join([*(rule.body for rule in sorted(rules)), element.get("style", "")])

    def _reason_to_skip(self, element: Any, style: str) -> str | None:
        if element.tag in ("html", "body"):  # Scripts show such a page once it has loaded.
            return None
        is_shut = element.tag == "dialog" and element.get("open") is None
        if element.get("hidden") not in (None, "until-found") or is_shut or _is_hiding(style):
            return "hidden text"
        if element.tag == "pre" and _is_code(element, "".join(element.itertext())):
            return "code"
        return "deleted text" if _STRUCK.search(style) else _REASONS.get(element.tag)

    def _add(self, text: str | None) -> None:
        if text:
            self._parts.append(text if self._depths["pre"] else _SPACE.sub(" ", text))
            self._linked += len(text.strip()) if self._depths["a"] else 0

    def _flush(self) -> Iterator[Shown]:
        text = re.sub(r" *\n *", "\n", re.sub("  +", " ", "".join(self._parts))).strip()
        if text:
            kinds = (_KINDS.get(element.tag) for element in self._open[:-3:-1])
            yield Shown(next(filter(None, kinds), PARAGRAPH), text, self._open[-1], self._linked)
        self._parts, self._linked = [""], 0

    def _takes_whole(self, element: Any) -> bool:
        """Deals with an element whose inside is not read word by word."""
        if element.tag in _NO_TEXT:
            return True
        style = self._style(element)
        if reason := self._reason_to_skip(element, style):
            if text := " ".join(
                "".join(element.xpath(".//text()[not(parent::script or parent::style)]")).split()
            ):
                self._set_aside.append(SetAside(reason, text))
            return True
        if (element.tag == "sup" or _RAISED.search(style)) and not self._seam:
            before = "".join(self._parts[-3:])
            self._add(raised(before, "".join(element.itertext()) or " ", self._set_aside))
            return True
        return False

    def read(self, root: Any) -> Iterator[Shown]:
        from lxml import etree

        walk, skipped = etree.iterwalk(root, ("start", "end")), None
        for event, element in walk:
            is_start = event == "start"
            if is_start and self._takes_whole(element):
                walk.skip_subtree()
                skipped = element
                continue
            if element is not skipped:
                if element.tag in _BLOCKS:
                    yield from self._flush()
                    self._open.append(element) if is_start else self._open.pop()
                if element.tag in self._depths:
                    self._depths[element.tag] += 1 if is_start else -1
                self._parts.append("\n" if element.tag == "br" and is_start else self._seam)
            self._add(element.text if is_start else element.tail)
        yield from self._flush()


def shown_blocks(root: Any, set_aside: list[SetAside], *, seam: str = "") -> list[Shown]:
    """``seam`` stands for each inline tag."""
    return list(_Reader(root, set_aside, seam).read(root))
