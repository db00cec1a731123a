"""The names of a sentence, as spans and as BIO tags."""

from collections.abc import Iterable, Sequence

from lsgn_srl.structures import bio
from lsgn_srl.structures.sentence import Name

#: A model's outputs are "no name", and then the first and a later word of each of these.
PERSON, ORGANISATION, PLACE = KINDS = ("person", "organisation", "place")
_SPELLINGS = {
    **dict.fromkeys(["per", "person"], PERSON),
    **dict.fromkeys(["org", "organisation", "organization"], ORGANISATION),
    **dict.fromkeys(["loc", "gpe", "location", "place"], PLACE),
}


def from_tags(tags: Sequence[str]) -> tuple[Name, ...]:
    """Other kinds, such as ``MISC`` and ``DATE``, are no names."""
    spans = ((span, _SPELLINGS.get(span.role.lower())) for span in bio.from_tags(tags))
    return tuple(Name(span.start, span.end, kind) for span, kind in spans if kind)


def to_labels(names: Iterable[Name], length: int) -> list[int]:
    """Each word's place among a model's outputs."""
    labels = [0] * length
    for start, end, kind in names:
        first = 1 + 2 * KINDS.index(kind)
        labels[start:end] = [first] + [first + 1] * (end - start - 1)
    return labels
