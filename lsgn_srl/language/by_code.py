"""Each language's rules, by its ISO 639-1 code."""

from functools import cache

from lsgn_srl.language.english.rules import English
from lsgn_srl.language.other_rules import Chinese, Dutch, French, German, Portuguese, Spanish
from lsgn_srl.language.rules import Rules

_RULES = {
    "en": English,
    "de": German,
    "es": Spanish,
    "fr": French,
    "nl": Dutch,
    "pt": Portuguese,
    "zh": Chinese,
}


@cache
def rules_for(code: str) -> Rules:
    return _RULES.get(code, Rules)(code)
