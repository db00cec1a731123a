"""Users' text, made safe to show: it can neither steer a terminal nor reorder what surrounds it."""

import re

# Control characters, the overrides and isolates of text direction, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
#: A spreadsheet takes a cell that starts so for a formula.
FORMULA = re.compile(r"\s*[=+\-@]")


def visible(text: str) -> str:
    """Line breaks and tabs become spaces, and the rest their escapes, such as ``\\x1b``."""
    return _UNSAFE.sub(lambda match: " " if match[0].isspace() else ascii(match[0])[1:-1], text)


def unguarded(cell: str) -> str:
    """Without the apostrophe that kept a spreadsheet from taking it for a formula."""
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell, 1) else cell


def encodable(text: str) -> str:
    """UTF-8 cannot hold half of a surrogate pair, so it becomes the replacement character."""
    return text if text.isascii() else re.sub("[\ud800-\udfff]", "\ufffd", text)
