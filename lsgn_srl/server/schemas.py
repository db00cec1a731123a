"""The shapes of requests and replies, and the OpenAPI document that they make.

They say ``Optional`` and ``Union`` for Pydantic 1.8, which AllenNLP's pins bring on Python 3.10.
"""

from typing import Any, Literal, Optional, Union

from fastapi import Body, Depends, FastAPI, Query
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field, StrictInt, StrictStr, ValidationError, create_model

from lsgn_srl.extraction.documents.reading import KINDS
from lsgn_srl.extraction.events.event import COLUMNS
from lsgn_srl.formats import shapes
from lsgn_srl.io.errors import SrlError

_EXAMPLE = "Lena sold the boat."
_REFUSALS: Any = {
    status: {"model": shapes.Error, "description": description}
    for status, description in {
        400: "The body is not JSON",
        401: "The server has a token, and the request lacks it",
        403: "The server has no token, and the Host or the Origin is foreign",
        408: "The body stopped arriving",
        413: "The body is too large",
        422: "A field is wrong",
        503: "The queue is full",
    }.items()
}


class LabelRequest(BaseModel):
    """It has exactly one of `sentence`, `tokens` and `text`."""

    sentence: str = Field("", description="Taken as one sentence")
    tokens: list[str] = Field([], description="Words, kept exactly as given")
    text: str = Field("", description="Split into sentences")
    predicates: Optional[list[int]] = Field(None, description="Exactly these frames come back")
    parse: Optional[str] = Field(None, description="A bracketed tree, for a tagger's constraints")
    id: Any = Field(None, description="Copied to the answer")


class Document(BaseModel):
    text: StrictStr
    id: Union[StrictStr, StrictInt, None] = Field(
        None, description="By default its index in the list"
    )
    date: Optional[StrictStr] = Field(None, description="When it was written, as 2024-01-31")


class ExtractRequest(BaseModel):
    """It has `text`, or `documents`."""

    text: Optional[StrictStr] = None
    id: Union[StrictStr, StrictInt, None] = None
    date: Optional[StrictStr] = None
    documents: Optional[list[Document]] = None
    rows: Literal["events", "arguments"] = "events"
    only: list[Literal["verbs", "nouns", "adjectives"]] = []
    min_score: float = Field(0.0, ge=0, le=1)
    format: Literal["json", "csv"] = "json"


def extract_request(value: Any) -> ExtractRequest:
    if not isinstance(value, dict):
        raise SrlError('"body": a request is a JSON object')
    if unknown := sorted(value.keys() - ExtractRequest.__annotations__.keys()):
        raise SrlError(f'"{unknown[0]}": no such field')
    try:
        asked = ExtractRequest(**value)
    except ValidationError as error:
        first = error.errors()[0]
        raise SrlError(f'"{".".join(map(str, first["loc"]))}": {first["msg"]}') from None
    if (asked.text is None) == (asked.documents is None):
        raise SrlError('a request has one of "text" and "documents"')
    return asked


def _row_model(name: str, rows: str) -> Any:
    fields: Any = {column: (Optional[kind], ...) for column, kind in COLUMNS[rows].items()}
    return create_model(name, **fields)


_Rows: Any = Union[_row_model("EventRow", "events"), _row_model("ArgumentRow", "arguments")]
_Answer: Any = shapes.Sentence, shapes.Text, shapes.Error


class Table(BaseModel):
    columns: list[str]
    rows: list[_Rows]
    errors: list[str] = Field(description="The sentences that could not be labelled")


def openapi(version: str, has_token: bool) -> dict[str, Any]:
    """The routes parse their bodies themselves, to answer as `label` does. These only describe."""
    guards = [Depends(HTTPBearer())] if has_token else []
    app = FastAPI(title="lsgn_srl", version=version, dependencies=guards)
    answer: Any = Union[_Answer]

    def replies(model: Any, *other_types: str) -> Any:
        return {200: {"model": model, "content": {name: {} for name in other_types}}, **_REFUSALS}

    @app.post("/label", responses=replies(Union[answer, list[answer]]))
    def label(
        body: Union[LabelRequest, list[LabelRequest]] = Body(examples=[{"text": _EXAMPLE}]),
    ) -> Any:
        """Label a request, or a list of them. In a list, a bad one gets an error in its place."""

    @app.post("/extract", responses=replies(Table, "text/csv"))
    def extract(body: ExtractRequest = Body(examples=[{"text": _EXAMPLE}])) -> Any:
        """The rows that `lsgn-srl extract` makes of a text, or of several documents."""

    @app.post("/review", responses={200: {"content": {"application/x-ndjson": {}}}, **_REFUSALS})
    def review(
        body: bytes = Body(media_type="application/octet-stream"),
        name: str = Query("text", examples=[f"a{suffix}" for suffix in KINDS]),
        column: str = "",
    ) -> Any:
        """The page's upload of one file, whose kind its `name` tells. The reply may change."""

    @app.get("/health")
    def health() -> Any:
        """Answers at once, however long the queue is."""

    return app.openapi()
