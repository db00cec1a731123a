"""The routes."""

import io
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from pydantic import TypeAdapter, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from lsgn_srl.documents.reading import Document
from lsgn_srl.events.extractor import Tally, answered_sentences, document_jobs
from lsgn_srl.events.rows import RowMaker
from lsgn_srl.events.writers import write_csv
from lsgn_srl.formats.json_values import dump_line, load_value
from lsgn_srl.integrations.http import schemas
from lsgn_srl.integrations.http.batcher import Batcher
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine, word_classes

_STATIC = Path(__file__).with_name("static")
_PAGE_FILES = {
    "/": ("page.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:"}
_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Error, "description": description}
    for status, description in {
        400: "The body is not JSON",
        413: "The body is too large",
        422: "A field is wrong",
        503: "The queue is full",
    }.items()
}


def _json(value: object, status: int = 200, headers: Any = None) -> Response:
    return Response(dump_line(value), status, headers, media_type="application/json")


@dataclass
class _Gate:
    """Refuses what is too large or too many, before the body is read."""

    max_body_bytes: int
    max_queue: int
    inside: int = 0

    def _check_size(self, size: int) -> None:
        if size > self.max_body_bytes:
            raise HTTPException(413, f"the body has more than {self.max_body_bytes} bytes")

    def _check_room(self) -> None:
        if self.inside >= self.max_queue:
            raise HTTPException(503, f"{self.inside} requests are waiting", {"Retry-After": "1"})

    @asynccontextmanager
    async def admitted(self, request: Request) -> AsyncIterator[Any]:
        """Yields the body's JSON. A client that is slow to send holds no place in the queue."""
        self._check_size(int(request.headers.get("content-length", 0)))
        self._check_room()
        body = bytearray()
        try:
            async for chunk in request.stream():
                body += chunk
                self._check_size(len(body))
            value = load_value(body.decode("utf-8-sig"))
        except (UnicodeError, ClientDisconnect):
            raise HTTPException(400, "the body is not whole UTF-8 text") from None
        except SrlError as error:
            raise HTTPException(400, str(error)) from None
        self._check_room()
        self.inside += 1
        try:
            yield value
        finally:
            self.inside -= 1


def _extract_request(value: Any) -> tuple[schemas.ExtractRequest, list[Document]]:
    try:
        asked = schemas.ExtractRequest.model_validate(value)
    except ValidationError as error:
        first = error.errors()[0]
        raise SrlError(f'"{".".join(map(str, first["loc"])) or "body"}": {first["msg"]}') from None
    if (asked.text is None) == (asked.documents is None):
        raise SrlError('a request has one of "text" and "documents"')
    given = (
        [(asked.id, asked.text or "")]
        if asked.documents is None
        else [(d.id, d.text) for d in asked.documents]
    )
    named = ((str(index if id is None else id), text) for index, (id, text) in enumerate(given))
    return asked, [Document.of(id, f"document {id}", text) for id, text in named]


def _documented(app: FastAPI, shape: Any, reply: Any, *other_types: str) -> dict[str, Any]:
    """A route's settings. Bodies are parsed here and not by FastAPI, to answer as `label` does."""
    schema = TypeAdapter(shape).json_schema(ref_template="#/components/schemas/{model}")
    app.state.schemas |= schema.pop("$defs", {})
    body = {"required": True, "content": {"application/json": {"schema": schema}}}
    success = {"model": reply, "content": {name: {} for name in other_types}}
    return {"openapi_extra": {"requestBody": body}, "responses": {200: success, **_REFUSALS}}


def _add_page_file(app: FastAPI, route: str, name: str, media_type: str) -> None:
    content = (_STATIC / name).read_bytes()
    app.get(route, include_in_schema=False)(
        lambda: Response(content, 200, _PAGE_HEADERS, media_type)
    )


def create_app(engine: Engine, *, max_body_bytes: int, max_queue: int) -> FastAPI:
    app = FastAPI(title="lsgn_srl", version=version("lsgn-srl"), redoc_url=None)
    app.state.schemas = {}
    gate, batcher = _Gate(max_body_bytes, max_queue), Batcher(engine)

    @app.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        return _json({"error": error.detail}, error.status_code, error.headers)

    @app.exception_handler(SrlError)
    async def blame(_: Request, error: SrlError) -> Response:
        return _json({"error": str(error)}, 422)

    one, answer = schemas.LabelRequest, schemas.Answer

    @app.post("/label", **_documented(app, one | list[one], answer | list[answer]))  # type: ignore[valid-type]
    async def label(request: Request) -> Response:
        """Label a request, or a list of them. In a list, a bad one gets an error in its place."""
        async with gate.admitted(request) as value:
            requests = value if isinstance(value, list) else [value]
            answered = await batcher.answer(lambda: [engine.job(item) for item in requests])
        answers = [job.answer(sentences) for job, sentences in answered]
        if isinstance(value, list):
            return _json(answers)
        return _json(answers[0], 422 if "error" in answers[0] else 200)

    @app.post("/extract", **_documented(app, schemas.ExtractRequest, schemas.Table, "text/csv"))
    async def extract(request: Request) -> Response:
        """The rows that `lsgn-srl extract` makes of a text, or of several documents."""
        async with gate.admitted(request) as value:
            asked, documents = _extract_request(value)
            maker = RowMaker(asked.rows, word_classes(asked.only, engine.backend), asked.min_score)
            answered = await batcher.answer(lambda: list(document_jobs(engine, documents)))
        errors: list[SrlError] = []
        sentences = answered_sentences(answered, Tally(errors.append))
        rows = [row for labelled in sentences for row in maker(*labelled)]
        if asked.format == "json":
            return _json(
                {"columns": list(maker.columns), "rows": rows, "errors": [*map(str, errors)]}
            )
        write_csv(rows, maker.columns, table := io.StringIO())
        return Response(
            table.getvalue(), 200, {"X-Sentences-Left-Out": str(len(errors))}, "text/csv"
        )

    @app.get("/health")
    async def health() -> dict[str, str | int]:
        """Answers at once, however long the queue is."""
        return {"status": "ok", "queue": gate.inside}

    for route, (name, media_type) in _PAGE_FILES.items():
        _add_page_file(app, route, name, media_type)
    app.openapi()["components"]["schemas"].update(app.state.schemas)
    return app
