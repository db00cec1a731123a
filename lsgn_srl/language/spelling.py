"""One spelling for what treebanks escape and keyboards vary, so that models see no difference."""

import re
import unicodedata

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


def normalize(word: str) -> str:
    if word.isalnum() and word.isascii():
        return word
    word = _ESCAPED_BRACKET.sub(lambda match: _TOKENS[match[0]], _TOKENS.get(word, word))
    word = unicodedata.normalize("NFC", SURROGATE.sub("\ufffd", word))
    return word.translate(_CHARACTERS).replace("\\/", "/")
