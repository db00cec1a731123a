"""Who speaks each quotation. One can run over several sentences, and over paragraphs.

Within a sentence the model says who the source is. These rules carry that to the others.
"""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from lsgn_srl.language.parsed import Parsed
from lsgn_srl.language.rules import Rules

# Fewer words between quotation marks are a title or a borrowed term.
_FEWEST_WORDS = 5
_DASHES = ("-", "--", "–", "—")


class Speaker(NamedTuple):
    sentence: int
    word: int


def _sayer(parsed: Parsed, rules: Rules) -> int | None:
    """The doer of the "she said" that stands outside the marks, the main verb's first."""
    saying = [f for f in parsed.sentence.frames if f.doer is not None and rules.is_saying(f)]
    outside = (f for f in saying if parsed.quotation(f.predicate) is None)
    best = min(outside, key=lambda frame: parsed.parents[frame.predicate] >= 0, default=None)
    return None if best is None else best.doer


def _tagged(parsed: Parsed, rules: Rules, number: int) -> int | None:
    """Whom one sentence gives as the speaker of its part of a quotation."""
    inside = [f for f in parsed.sentence.frames if parsed.quotation(f.predicate) == number]
    for source in (frame.source for frame in inside):
        if source is not None and parsed.quotation(source) is None:
            return source
    return _sayer(parsed, rules) if parsed.quotation(0) == number or not inside else None


def _only_name(parsed: Parsed) -> int | None:
    """The name of a line such as "Ida Brandt:" or "- Ida Brandt", which has no verb of its own."""
    verbs = (f for f in parsed.sentence.frames if f.pos == "verb")
    if any(parsed.quotation(frame.predicate) is None for frame in verbs):
        return None
    outside = [n for n in parsed.sentence.names or () if parsed.quotation(n.start) is None]
    return outside[0].end - 1 if outside else None


def _beside(
    sentences: Mapping[int, Parsed], rules: Rules, paragraph: Sequence[int], first: int, last: int
) -> Speaker | None:
    """For a quotation that is all of its sentences: who is named just before it, or just after."""
    if (before := sentences.get(first - 1)) is not None:
        opens_it = before.lower[-1] == ":"
        word = _sayer(before, rules) if opens_it or first - 1 in paragraph else None
        word = _only_name(before) if word is None and opens_it else word
        if word is not None:
            return Speaker(first - 1, word)
    for index in (last, last + 1):
        after = sentences.get(index)
        outside = after and [w for w in range(len(after.words)) if after.quotation(w) is None]
        if (
            after
            and outside
            and after.lower[outside[0]] in _DASHES
            and _only_name(after) is not None
        ):
            return Speaker(index, _only_name(after) or 0)
    return None


def _quoted_words(
    sentences: Mapping[int, Parsed], paragraph: Sequence[int]
) -> dict[int, list[int]]:
    """For each quotation, the sentence of each of its words."""
    spoken: dict[int, list[int]] = {}
    for index in paragraph:
        for number in map(sentences[index].quotation, range(len(sentences[index].words))):
            if number is not None:
                spoken.setdefault(number, []).append(index)
    return spoken


def speakers(sentences: Mapping[int, Parsed], rules: Rules) -> dict[tuple[int, int], Speaker]:
    """By the index of a sentence and the number of a quotation in its paragraph."""
    found: dict[tuple[int, int], Speaker] = {}
    carried: Speaker | None = None
    for _, group in groupby(sentences, lambda index: id(sentences[index].sentence.text)):
        paragraph = list(group)
        if not sentences[paragraph[0]].is_near_quotations:
            carried = None
            continue
        last = carried
        for number, indices in _quoted_words(sentences, paragraph).items():
            tags = ((i, _tagged(sentences[i], rules, number)) for i in (indices[0], indices[-1]))
            speaker = next((Speaker(i, word) for i, word in tags if word is not None), None)
            # '"We won," she said. "It was close."' goes on with the same speaker.
            stands_alone = sentences[indices[0]].quotation(0) == number
            if speaker is None and stands_alone and len(indices) >= _FEWEST_WORDS:
                speaker = _beside(sentences, rules, paragraph, indices[0], indices[-1]) or last
            if speaker is not None:
                found |= {(index, number): speaker for index in indices}
            last = speaker
        ending = sentences[paragraph[-1]]
        is_open = (
            ending.quotation(len(ending.words) - 1) is not None and ending.lower[-1] not in "\"'»"
        )
        carried = last if is_open else None
    return found
