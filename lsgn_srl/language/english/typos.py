"""The word that a typing slip stands for."""

from string import ascii_lowercase

from lsgn_srl.language.english.lemmas import readings

# Shorter words lie one slip from too many others.
_SHORTEST = 6


def _one_slip_away(word: str) -> set[str]:
    """With one letter dropped, added, or swapped with the next.

    New words often differ from old ones in the first letter or in one replaced letter, as "vlogged"
    does from "logged" and "googling" from "goggling", so those count as no slips.
    """
    found = set()
    for place in range(1, len(word) + 1):
        before, after = word[:place], word[place:]
        found.add(before + after[1:])
        found.add(before + after[1:2] + after[:1] + after[2:])
        found.update(before + letter + after for letter in ascii_lowercase)
    return found


def respelled(word: str, word_class: str) -> str | None:
    """For an unknown lower-case word, the one known word of this class that lies a slip away."""
    if readings(word) or not _SHORTEST <= len(word) <= 30:
        return None
    near = [
        other
        for other in _one_slip_away(word)
        if any(found == word_class for _, found in readings(other))
    ]
    return near[0] if len(near) == 1 else None
