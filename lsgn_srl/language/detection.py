"""Which language a text is in."""

import re
from functools import cache
from typing import Any

ENGLISH = "en"
#: As a language: detect it for each text.
DETECTED = "auto"

_SAMPLE_CHARACTERS = 3_000
_WORD = re.compile(r"[^\W\d_]+")
# English prose has far more of spaCy's stop words than this share, and other languages far fewer.
_ENGLISH_SHARE = 0.3
# In nats. A shorter lead over English is often a name or a loan word.
_SURE_LEAD = 12
_FEWEST_LETTERS = 12


@cache
def _identifier() -> Any:
    """It takes a second to load. Dialects without an ISO 639-1 code go to their neighbours."""
    import py3langid

    py3langid.set_languages([code for code, _ in py3langid.rank("a") if len(code) == 2])
    return py3langid


def _sample(text: str) -> str:
    """From the middle, past any front matter."""
    start = max(0, (len(text) - _SAMPLE_CHARACTERS) // 2)
    return text[start : start + _SAMPLE_CHARACTERS].encode(errors="ignore").decode()


def language_of(text: str) -> str:
    return _identifier().classify(_sample(text))[0] if _WORD.search(text) else ENGLISH


def foreign_language(text: str) -> str | None:
    """The text's language, if it is clearly not English. Most English is told by a cheap count."""
    from spacy.lang.en.stop_words import STOP_WORDS

    # Names say little of a language.
    words = [word.lower() for word in _WORD.findall(_sample(text)) if not word.istitle()]
    common = sum(word in STOP_WORDS and len(word) > 1 for word in words)
    if sum(map(len, words)) < _FEWEST_LETTERS or common >= _ENGLISH_SHARE * len(words):
        return None
    scores = dict(_identifier().rank(" ".join(dict.fromkeys(words))))
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] - scores[ENGLISH] > _SURE_LEAD else None


def mismatch(language: str) -> str:
    """What an English model says of a text in this language."""
    from spacy.util import get_lang_class

    try:
        name = f"{get_lang_class(language).__name__} ({language})"
    except ImportError:
        name = f"the language {language!r}"
    return f"this seems to be in {name}, and the model reads English; use --model multilingual"
