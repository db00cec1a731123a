"""The routes."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import StreamingResponse
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from lsgn_srl.extraction import explorer
from lsgn_srl.extraction.documents.text import plain_document
from lsgn_srl.extraction.events.rows import RowMaker
from lsgn_srl.formats.json_values import dump_line
from lsgn_srl.io.errors import SrlError
from lsgn_srl.labelling.engine import Engine, word_classes
from lsgn_srl.server import review, schemas, work
from lsgn_srl.server.gate import Gate
from lsgn_srl.server.origins import OwnOriginOnly
from lsgn_srl.server.scheduler import Scheduler
from lsgn_srl.structures.dates import day_or_year

_STATIC = Path(__file__).with_name("static")
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:"}


def _json(value: object, status: int = 200, headers: Any = None) -> Response:
    return Response(dump_line(value), status, headers, media_type="application/json")


def _add_refusals(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    async def refuse(_: Request, error: HTTPException) -> Response:
        return _json({"error": error.detail}, error.status_code, error.headers)

    @app.exception_handler(SrlError)
    async def blame(_: Request, error: SrlError) -> Response:
        return _json({"error": str(error)}, 422)

    @app.exception_handler(ClientDisconnect)
    async def forget(*_: object) -> Response:
        return _json({"error": "the client has left"}, 400)


def _add_page_file(app: FastAPI, path: Path) -> None:
    content, route = path.read_bytes(), "/" if path.suffix == ".html" else f"/{path.name}"
    app.get(route)(lambda: Response(content, 200, _PAGE_HEADERS, _MEDIA_TYPES[path.suffix]))


def create_app(
    engine: Engine,
    *,
    max_body_bytes: int,
    max_queue: int,
    max_upload_bytes: int | None = None,
    token: str | None = None,
    hosts: Sequence[str] = (),
) -> FastAPI:
    app = FastAPIOffline(title="lsgn_srl", redoc_url=None)
    app.openapi = lambda: schemas.openapi(version("lsgn-srl"), bool(token))  # type: ignore[method-assign]
    app.state.gate = gate = Gate(max_queue, token)
    scheduler = Scheduler(engine)

    @app.post("/label")
    async def label(request: Request) -> Response:
        steps = work.label(engine, await gate.json(request, max_body_bytes))
        reply, is_error = await gate.while_awaited(request, scheduler.run(steps))
        return Response(reply, 422 if is_error else 200, media_type="application/json")

    @app.post("/extract")
    async def extract(request: Request) -> Response:
        asked = schemas.extract_request(await gate.json(request, max_body_bytes))
        only = word_classes(asked.only, engine.backend) or engine.only
        given: Any = [asked] if asked.documents is None else asked.documents
        ids = (str(index if item.id is None else item.id) for index, item in enumerate(given))
        documents = (
            plain_document(id, f"document {id}", item.text, date=day_or_year(item.date))
            for id, item in zip(ids, given, strict=True)
        )
        steps = work.extract(
            engine, RowMaker(asked.rows, only, asked.min_score), documents, asked.format
        )
        reply, errors = await gate.while_awaited(request, scheduler.run(steps))
        if asked.format == "json":
            return Response(reply, media_type="application/json")
        return Response(reply, 200, {"X-Sentences-Left-Out": str(errors)}, "text/csv")

    @app.post("/review")
    async def review_file(request: Request, name: str = "text", column: str = "") -> Response:
        """The reply's lines come as they are made."""
        content = await gate.body(request, max_upload_bytes or max_body_bytes)
        loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()

        def send(message: object) -> None:
            loop.call_soon_threadsafe(lines.put_nowait, dump_line(message))

        async def stream() -> AsyncIterator[str]:
            steps = review.review(engine, name, content, column or None, send)
            working = asyncio.ensure_future(scheduler.run(steps))
            working.add_done_callback(lambda _: lines.put_nowait(None))
            gate.inside += 1
            try:
                while (line := await lines.get()) is not None:
                    yield line
                working.result()
            finally:  # Also where the client has left.
                gate.inside -= 1
                working.cancel()

        return StreamingResponse(stream(), media_type="application/x-ndjson")

    @app.get("/health")
    async def health() -> Response:
        return _json({"status": "ok", "queue": gate.inside})

    _add_refusals(app)
    if not token:
        app.add_middleware(OwnOriginOnly, hosts=hosts)
    for path in (*sorted(_STATIC.iterdir()), *sorted(explorer.STATIC.iterdir())):
        _add_page_file(app, path)
    return app
