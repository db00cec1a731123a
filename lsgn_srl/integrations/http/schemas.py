"""The shapes of requests and replies, for the OpenAPI document."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, create_model

from lsgn_srl.events.rows import COLUMNS


class LabelRequest(BaseModel):
    """It has exactly one of `sentence`, `tokens` and `text`."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"sentence": "Lena sold the boat."}]})

    sentence: str = Field("", description="Taken as one sentence")
    tokens: list[str] = Field([], description="Words, kept exactly as given")
    text: str = Field("", description="Split into sentences")
    predicates: list[int] | None = Field(None, description="Exactly these frames come back")
    id: Any = Field(None, description="Copied to the answer")


class Argument(BaseModel):
    role: str
    text: str
    start: int
    end: int
    char_start: int
    char_end: int
    score: float | None = None
    meaning: str | None = None
    verbnet: str | None = None


class Frame(BaseModel):
    verb: str
    index: int
    description: str
    tags: list[str]
    arguments: list[Argument]
    score: float | None = None
    sense: str | None = None
    lemma: str | None = None
    pos: str | None = None
    gloss: str | None = None


class Sentence(BaseModel):
    id: Any = None
    words: list[str]
    offsets: list[tuple[int, int]]
    verbs: list[Frame]


class Text(BaseModel):
    id: Any = None
    sentences: list[Sentence]


class Error(BaseModel):
    id: Any = None
    error: str


class Document(BaseModel):
    text: str
    id: str | int | None = Field(None, description="By default its index in the list")


class ExtractRequest(BaseModel):
    """It has `text`, or `documents`."""

    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        json_schema_extra={"examples": [{"text": "Lena sold the boat."}]},
    )

    text: str | None = None
    id: str | int | None = None
    documents: list[Document] | None = None
    rows: Literal["events", "arguments"] = "events"
    only: list[Literal["verbs", "nouns", "adjectives"]] = []
    min_score: float = Field(0.0, ge=0, le=1)
    format: Literal["json", "csv"] = "json"


def _row_model(name: str, rows: str) -> Any:
    fields: Any = {column: (kind | None, ...) for column, kind in COLUMNS[rows].items()}
    return create_model(name, **fields)


_Rows: Any = _row_model("EventRow", "events") | _row_model("ArgumentRow", "arguments")


class Table(BaseModel):
    columns: list[str]
    rows: list[_Rows]
    errors: list[str] = Field(description="The sentences that could not be labelled")


Answer = Sentence | Text | Error
