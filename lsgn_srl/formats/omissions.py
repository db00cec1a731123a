"""The sentences and spans that writing a format leaves out."""

from collections.abc import Iterator

from lsgn_srl.structures import Sentence, bio


def omissions(sentence: Sentence, format: str) -> Iterator[str]:
    """Each fits the words "3 sentences ..."."""
    if not sentence.words and format not in ("json", "jsonlines"):
        yield "were left out for having no words"
    elif format == "bio":
        if not sentence.frames:
            yield "were left out for having no predicate"
        flattened = (bio.from_tags(bio.to_tags(frame, len(sentence))) for frame in sentence.frames)
        if sum(map(len, flattened)) < sum(len(frame.pieces) for frame in sentence.frames):
            yield "lost spans that overlap others"
