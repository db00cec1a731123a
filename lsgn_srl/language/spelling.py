"""One spelling for what treebanks escape and keyboards vary, so that models see no difference."""

import re
import unicodedata
from functools import lru_cache

_TOKENS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
    "/.": ".",
    "/?": "?",
    "/-": "-",
}
_CHARACTERS = str.maketrans(
    {"‘": "'", "’": "'", "ʼ": "'", "“": '"', "”": '"', "–": "-", "—": "--", "…": "..."}
)
_ESCAPED_BRACKET = re.compile("-[LR][RSC]B-")
#: Half of a surrogate pair, which JSON can spell but UTF-8 cannot.
SURROGATE = re.compile("[\ud800-\udfff]")
#: The soft hyphen, spaces without a width, and the marks of direction.
INVISIBLE = "\u00ad\u200b\u2060\ufeff\u200e\u200f"
#: A footnote's or a reference's mark: [4], [^1], [2, 3], [citation needed].
CITATION = r"\[(?:\d{1,3}(?: ?[-–,;] ?\d{1,3})*|\^\w{1,30}|note \d+|citation needed|edit)\]"
_PLAIN = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_PLAIN |= dict.fromkeys(map(ord, INVISIBLE), "")


def plain_letters(text: str) -> str:
    """With ligatures undone, accents composed, and nothing invisible."""
    return unicodedata.normalize("NFC", text.translate(_PLAIN))


@lru_cache(maxsize=50_000)
def normalize(word: str) -> str:
    if word.isalnum() and word.isascii():
        return word
    word = _ESCAPED_BRACKET.sub(lambda match: _TOKENS[match[0]], _TOKENS.get(word, word))
    word = plain_letters(SURROGATE.sub("\ufffd", word)) or word
    return word.translate(_CHARACTERS).replace("\\/", "/")


@lru_cache(maxsize=50_000)
def lowered(word: str) -> str:
    return normalize(word).lower()
