"""Which language a text is in."""

import re
from collections import Counter
from functools import cache
from typing import Any

ENGLISH = "en"
#: As a language: detect it for each text.
DETECTED = "auto"

_SAMPLES, _SAMPLE_CHARACTERS = 5, 600
_WORD = re.compile(r"[^\W\d_]+")
# The letters of a web or e-mail address are in no language. Chinese has no spaces around one.
_ADDRESS = re.compile(r"(?:https?://|www\.|(?<![\w.+-])[\w.+-]+@)[!-~]+", re.ASCII | re.IGNORECASE)
# English prose has far more of spaCy's stop words than this share, and other languages far fewer.
_ENGLISH_SHARE = 0.3
# In nats. A shorter lead over the likely language is often a name or a loan word.
_SURE_LEAD = 12
# Few words cannot tell Russian from Bulgarian, or Spanish from Galician: the larger one is taken.
_WIDESPREAD, _WIDESPREAD_LEAD = "en de es fr it nl pt ru ar zh".split(), 8
_FEWEST_LETTERS = 12


@cache
def _identifier() -> Any:
    """It takes a second to load. Dialects without an ISO 639-1 code go to their neighbours."""
    import py3langid

    py3langid.set_languages([code for code, _ in py3langid.rank("a") if len(code) == 2])
    return py3langid


def _samples(text: str) -> list[str]:
    """Spread over a long text, so that no preface or quotation decides alone."""
    count = min(_SAMPLES, max(1, len(text) // (_SAMPLE_CHARACTERS // 3)))
    size = len(text) // count
    middles = (number * size + max(0, size - _SAMPLE_CHARACTERS) // 2 for number in range(count))
    samples = (text[middle : middle + min(size, _SAMPLE_CHARACTERS)] for middle in middles)
    return [_ADDRESS.sub(" ", sample).encode(errors="ignore").decode() for sample in samples]


def _favouring_the_widespread(scores: dict[str, float]) -> dict[str, float]:
    return scores | {code: scores[code] + _WIDESPREAD_LEAD for code in _WIDESPREAD}


def _likeliest(sample: str, likely: str) -> str:
    if not _WORD.search(sample):
        return likely
    scores = _favouring_the_widespread(dict(_identifier().rank(sample)))
    best = max(scores, key=scores.__getitem__)
    is_few_letters = sample.isascii() and sum(map(len, _WORD.findall(sample))) < _FEWEST_LETTERS
    lead = scores[best] - scores.get(likely, scores[ENGLISH])
    return (
        best
        if lead > _SURE_LEAD / (1 if sample.isascii() else 3) and not is_few_letters
        else likely
    )


def language_of(text: str, likely: str = ENGLISH) -> str:
    """A short text needs good evidence to differ from the ``likely`` language of its neighbours."""
    return Counter(_likeliest(sample, likely) for sample in _samples(text)).most_common(1)[0][0]


class Neighbours:
    """Decides the languages of texts that follow each other."""

    def __init__(self) -> None:
        self._last = ENGLISH

    def language_of(self, text: str) -> str:
        self._last = language_of(text, self._last)
        return self._last


def _foreign(sample: str) -> str | None:
    from spacy.lang.en.stop_words import STOP_WORDS

    # Names say little of a language.
    words = [word.lower() for word in _WORD.findall(sample) if not word.istitle()]
    common = sum(word in STOP_WORDS and len(word) > 1 for word in words)
    if sum(map(len, words)) < _FEWEST_LETTERS or common >= _ENGLISH_SHARE * len(words):
        return None
    scores = dict(_identifier().rank(" ".join(dict.fromkeys(words))))
    best = max(scores, key=_favouring_the_widespread(scores).__getitem__)
    return best if scores[best] - scores[ENGLISH] > _SURE_LEAD else None


def foreign_language(text: str) -> str | None:
    """The language of most of a text, if that is clearly not English. A cheap count tells most."""
    return Counter(map(_foreign, _samples(text))).most_common(1)[0][0]


def mismatch(language: str) -> str:
    """What an English model says of a text in this language."""
    from spacy.util import get_lang_class

    try:
        name = f"{get_lang_class(language).__name__} ({language})"
    except ImportError:
        name = f"the language {language!r}"
    return f"this seems to be in {name}, and the model reads English; use --model multilingual"
