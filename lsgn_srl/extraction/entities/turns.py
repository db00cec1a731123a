"""Whose turn it is in a transcript, whose lines open with a speaker's name and a colon."""

from collections import Counter
from collections.abc import Mapping

from lsgn_srl.extraction.entities.quotations import Speaker
from lsgn_srl.language.parsed import Parsed
from lsgn_srl.structures.names import PERSON

_LONGEST_LABEL = 5


def _label(parsed: Parsed) -> int | None:
    """The colon after a few capitalised words that open the sentence."""
    opening = parsed.words[: _LONGEST_LABEL + 1]
    colon = opening.index(":") if ":" in opening[1:] else 0
    is_label = colon and all(not word[0].islower() for word in opening[:colon])
    return colon if is_label else None


def turns(sentences: Mapping[int, Parsed]) -> dict[int, Speaker]:
    """By the index of each sentence that lies in a person's turn.

    A turn runs past its paragraph only where some label comes twice, as in an interview.
    """
    labels = {i: colon for i, parsed in sentences.items() if (colon := _label(parsed))}
    counts = Counter(sentences[index].words[:colon] for index, colon in labels.items())
    is_dialogue = any(count > 1 for count in counts.values())
    found, speaker = {}, None
    for index, parsed in sentences.items():
        if colon := labels.get(index):
            is_person = any(
                n.kind == PERSON and n.end == colon for n in parsed.sentence.names or ()
            )
            speaker = Speaker(index, colon - 1) if is_person else None
        elif speaker and not is_dialogue:
            is_same = sentences[speaker.sentence].sentence.text is parsed.sentence.text
            speaker = speaker if is_same else None
        if speaker is not None:
            found[index] = speaker
    return found
