"""A page's text as lines with their places."""

import re
from typing import NamedTuple

from lsgn_srl.language.blocks import MARKER


class PlacedLine(NamedTuple):
    """In points from the lower left corner of the page, turned so that its text is upright."""

    text: str
    left: float
    right: float
    bottom: float
    height: float
    #: Whether a bullet is drawn before it.
    has_bullet: bool = False
    #: Whether a gap parts it from the rest of its row, on its left.
    is_cell: bool = False
    #: Whether it is a block by itself, as a form's field is.
    is_whole: bool = False

    @property
    def opens_an_item(self) -> bool:
        return self.has_bullet or bool(MARKER.match(self.text))


class Page(NamedTuple):
    lines: list[PlacedLine]
    #: Where its lower and its upper edge lie.
    bottom: float
    top: float


NUMBER = re.compile(r"\d{1,4}")
