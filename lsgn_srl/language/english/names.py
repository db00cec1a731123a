"""English pronouns, and the titles that go before a name."""

from lsgn_srl.language.english.lemmas import readings

#: The third person's pronouns, each with its subject form.
PRONOUNS = {
    form: forms.split()[0]
    for forms in (
        "he him his himself",
        "she her hers herself",
        "they them their theirs themselves",
        "it its itself",
    )
    for form in forms.split()
}
SPEAKER = ("i", "me", "my", "myself")
#: Titles that show whether it is "he" or "she".
GENDERED_TITLES = {
    **dict.fromkeys(["mr", "sir", "lord"], "he"),
    **dict.fromkeys(["mrs", "ms", "miss", "lady", "madam"], "she"),
}
_TITLES = frozenset(
    "captain dr gen general gov governor judge mayor minister president prime prof professor rep "
    "rev secretary sen senator sgt vice".split()
)


def is_title(word: str) -> bool:
    stem = word.lower().rstrip(".")
    return not stem or stem in _TITLES or stem in GENDERED_TITLES


def is_word(word: str) -> bool:
    return bool(readings(word.lower()))


def can_be_given_name(word: str) -> bool:
    """ "South" cannot, so "Africa" is not short for "South Africa"."""
    is_direction = word.lower() in ("north", "south", "east", "west")
    return not is_direction and all(word_class != "j" for _, word_class in readings(word.lower()))
