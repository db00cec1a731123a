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


def to_tags(names: Iterable[Name], length: int) -> list[str]:
    tags = ["O"] * length
    for start, end, kind in names:
        tags[start:end] = [f"B-{kind}"] + [f"I-{kind}"] * (end - start - 1)
    return tags
