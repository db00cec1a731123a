"""Between the two spellings of roles, CoNLL-2005's A0 and OntoNotes' ARG0, and other renaming."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from lsgn_srl.structures import roles
from lsgn_srl.structures.sentence import Argument, Sentence

_SPELLED = re.compile(r"(ARG|A)([0-6AM](?:-.*)?)")
#: The names of the two spellings, each with how it starts a role.
SPELLINGS = {"long": "ARG", "short": "A"}


def renamed(role: str, rules: Mapping[str, str]) -> str:
    """``rules`` maps old names to new, or names a spelling. ``C-X`` and ``R-X`` follow ``X``."""
    base = roles.continued(role) or roles.referred(role) or role
    prefix = role.removesuffix(base)
    if rules.get(role) or rules.get(base):
        return rules.get(role) or prefix + rules[base]
    for name, start in SPELLINGS.items():
        if name in rules and (match := _SPELLED.fullmatch(base)):
            return prefix + start + match[2]
    return role


def with_roles_renamed(
    sentences: Iterable[Sentence], rules: Mapping[str, str]
) -> Iterator[Sentence]:
    def rename(arguments: Iterable[Argument]) -> tuple[Argument, ...]:
        return tuple(
            replace(argument, role=renamed(argument.role, rules)) for argument in arguments
        )

    for sentence in sentences:
        frames = (replace(frame, arguments=rename(frame.arguments)) for frame in sentence.frames)
        yield replace(sentence, frames=tuple(frames)) if rules else sentence


def spelling_clash(sides: Mapping[str, Iterable[str]]) -> str | None:
    """The message, if two sides, given by their names, have one role in two spellings."""
    (one, first), (two, second) = ((name, set(own)) for name, own in sides.items())
    by_long = {renamed(role, {"long": ""}): role for role in second - first}
    for role in sorted(first):
        if other := by_long.get(long := renamed(role, {"long": ""})):
            spelling = "long" if role == long else "short"
            return f"{role} in {one} is {other} in {two}; --map-roles {spelling} makes them one"
    return None


def roles_in(sentences: Iterable[Sentence]) -> set[str]:
    return {a.role for sentence in sentences for frame in sentence.frames for a in frame.arguments}
