"""Who speaks each quotation. One can run over several sentences, and over paragraphs."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Attribution
from lsgn_srl.structures import Span

# Fewer words between quotation marks are a title or a borrowed term, unless a report holds them.
_FEWEST_WORDS = 5


class Speaker(NamedTuple):
    sentence: int
    words: Span


def _tag(parsed: Parsed, reports: Sequence[Attribution]) -> Span | None:
    """The source of the "she said" that stands outside the marks."""
    outside = (r for r in reports if r.source and parsed.quotation(r.cue) is None)
    best = min(outside, key=lambda r: (not r.content, parsed.parents[r.cue] >= 0), default=None)
    if best is None:
        return None
    marks = (w for w in range(len(parsed.words)) if parsed.quotation(w) is not None)
    is_beside = min((abs(w - best.cue) for w in marks), default=0) <= 3
    return best.source if best.content or is_beside else None


def speakers(
    sentences: Mapping[int, Parsed], reports: Mapping[int, Sequence[Attribution]]
) -> dict[tuple[int, int], Speaker]:
    """By the index of a sentence and the number of a quotation in its paragraph."""
    found: dict[tuple[int, int], Speaker] = {}
    carried: Speaker | None = None
    for _, group in groupby(sentences, lambda index: id(sentences[index].sentence.text)):
        paragraph = list(group)
        if not sentences[paragraph[0]].is_near_quotations:
            carried = None
            continue
        spoken: dict[int, list[int]] = {}  # For each quotation, the sentence of each of its words.
        for index in paragraph:
            for number in map(sentences[index].quotation, range(len(sentences[index].words))):
                if number is not None:
                    spoken.setdefault(number, []).append(index)
        last = carried
        for number, indices in spoken.items():
            tags = ((i, _tag(sentences[i], reports[i])) for i in (indices[0], indices[-1]))
            speaker = next((Speaker(i, span) for i, span in tags if span), None)
            # '"We won," she said. "It was close."' goes on with the same speaker.
            first = sentences[indices[0]]
            stands_alone = first.quotation(0) == number and len(indices) >= _FEWEST_WORDS
            if speaker is None and stands_alone:
                before = indices[0] - 1
                said = before in paragraph and _tag(sentences[before], reports[before])
                speaker = Speaker(before, said) if said else last
            if speaker is not None:
                found |= {(index, number): speaker for index in indices}
            last = speaker
        ending = sentences[paragraph[-1]]
        is_open = (
            ending.quotation(len(ending.words) - 1) is not None and ending.lower[-1] not in "\"'»"
        )
        carried = last if is_open else None
    return found
