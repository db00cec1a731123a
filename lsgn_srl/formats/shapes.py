"""The fields of an answer, stated once: for the type checker, and for the server's reference.

A field that would be ``None`` is left out. FastAPI describes no msgspec types, and the Pydantic 1.8
of AllenNLP's pins cannot read ``X | None``.
"""

from typing import Any, Optional

from typing_extensions import TypedDict


class _Argument(TypedDict):
    role: str
    text: str
    start: int
    end: int
    char_start: int
    char_end: int


class Argument(_Argument, total=False):
    score: Optional[float]
    head: Optional[int]
    meaning: Optional[str]
    verbnet: Optional[str]


class _Frame(TypedDict):
    verb: str
    index: int
    description: str
    tags: list[str]
    arguments: list[Argument]


class Frame(_Frame, total=False):
    score: Optional[float]
    sense: Optional[str]
    lemma: Optional[str]
    pos: Optional[str]
    gloss: Optional[str]
    happened: Optional[float]
    stance: Optional[str]
    doer: Optional[int]
    source: Optional[int]
    approximate: Optional[bool]


class _Answer(TypedDict, total=False):
    id: Any


class Name(TypedDict):
    start: int
    end: int
    kind: str


class _Named(_Answer, total=False):
    names: list[Name]
    columns: dict[str, list[Any]]


class Sentence(_Named):
    words: list[str]
    offsets: list[tuple[int, int]]
    verbs: list[Frame]


class Text(_Answer):
    sentences: list[Sentence]


class Error(_Answer):
    error: str
