"""The fields of an answer, stated once: for the type checker, and for the server's reference.

A field that would be ``None`` is left out.
"""

from typing import Any

from typing_extensions import TypedDict


class _Argument(TypedDict):
    role: str
    text: str
    start: int
    end: int
    char_start: int
    char_end: int


class Argument(_Argument, total=False):
    score: float | None
    head: int | None
    meaning: str | None
    verbnet: str | None


class _Frame(TypedDict):
    verb: str
    index: int
    description: str
    tags: list[str]
    arguments: list[Argument]


class Frame(_Frame, total=False):
    score: float | None
    sense: str | None
    lemma: str | None
    pos: str | None
    gloss: str | None
    happened: float | None
    approximate: bool | None


class _Answer(TypedDict, total=False):
    id: Any


class Sentence(_Answer):
    words: list[str]
    offsets: list[tuple[int, int]]
    verbs: list[Frame]


class Text(_Answer):
    sentences: list[Sentence]


class Error(_Answer):
    error: str
