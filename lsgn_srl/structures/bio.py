"""Between labelled spans and BIO tags."""

from collections.abc import Sequence

from lsgn_srl.io.errors import SrlError
from lsgn_srl.structures.sentence import Argument, Frame

OUTSIDE = "O"


def tags_and_pieces(frame: Frame, length: int) -> tuple[list[str], list[Argument]]:
    """Tags cannot nest: of spans that overlap, the verb is kept, then the first and widest."""
    tags, tagged = [OUTSIDE] * length, []
    for piece in frame.verb + frame.arguments:
        start, end = piece.start, piece.end
        if tags[start:end].count(OUTSIDE) == end - start:
            tags[start:end] = ["I-" + piece.role] * (end - start)
            tags[start] = "B-" + piece.role
            tagged.append(piece)
    return tags, tagged


def to_tags(frame: Frame, length: int) -> list[str]:
    return tags_and_pieces(frame, length)[0]


def from_tags(tags: Sequence[str]) -> list[Argument]:
    """An I- tag that continues nothing opens a span, as it does in the authors' writer."""
    pieces: list[Argument] = []
    for index, tag in enumerate(tags):
        if tag == OUTSIDE:
            continue
        if tag[:2] not in ("B-", "I-") or len(tag) == 2:
            raise SrlError(f"{tag!r} is not a BIO tag such as O, B-ARG0 or I-ARG0")
        start = pieces.pop().start if _continues(tags, index) else index
        pieces.append(Argument(tag[2:], start, index + 1))
    return pieces


def violations(tags: Sequence[str]) -> list[int]:
    """The positions of I- tags that continue nothing."""
    return [i for i, tag in enumerate(tags) if tag.startswith("I-") and not _continues(tags, i)]


def _continues(tags: Sequence[str], index: int) -> bool:
    return tags[index][0] == "I" and index > 0 and tags[index - 1][2:] == tags[index][2:]
