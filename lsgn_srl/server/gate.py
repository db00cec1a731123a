"""Who and what the server lets in."""

import asyncio
import os
import secrets
from collections.abc import Awaitable
from dataclasses import dataclass
from typing import Any, TypeVar

from fastapi import Request
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from lsgn_srl.formats.json_values import load_value
from lsgn_srl.io.errors import SrlError

Result = TypeVar("Result")

# A body may pause this long.
_PATIENCE_SECONDS = 60


@dataclass
class Gate:
    """Refuses what is too large or too many, before the body is read."""

    max_queue: int
    token: str | None = None
    inside: int = 0

    def _check_token(self, request: Request) -> None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        # A header is read as Latin-1. Browsers send it so, and most other clients as UTF-8.
        spellings = (given.strip(" \t").encode(encoding) for encoding in ("latin-1", "utf-8"))
        wanted = os.fsencode((self.token or "").strip())
        is_right = any(secrets.compare_digest(one, wanted) for one in spellings)
        if self.token and not (scheme.lower() == "bearer" and is_right):
            fault = "this server needs its token, as Authorization: Bearer TOKEN"
            raise HTTPException(401, fault, {"WWW-Authenticate": "Bearer"})

    def _check_room(self) -> None:
        if self.inside >= self.max_queue:
            raise HTTPException(503, f"{self.inside} requests are waiting", {"Retry-After": "1"})

    async def _next_message(self, request: Request) -> Any:
        try:
            return await asyncio.wait_for(request.receive(), _PATIENCE_SECONDS)
        except asyncio.TimeoutError:
            raise HTTPException(408, "the body stopped arriving", {"Connection": "close"}) from None

    async def body(self, request: Request, most_bytes: int) -> bytes:
        """A client that is slow to send holds no place in the queue."""
        self._check_token(request)
        self._check_room()
        body, is_whole = bytearray(), False
        while max(len(body), int(request.headers.get("content-length", 0))) <= most_bytes:
            if is_whole:
                self._check_room()
                return bytes(body)
            message = await self._next_message(request)
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            body += message.get("body", b"")
            is_whole = not message.get("more_body")
        raise HTTPException(413, f"the body has more than {most_bytes} bytes")

    async def json(self, request: Request, most_bytes: int) -> Any:
        try:
            return load_value((await self.body(request, most_bytes)).decode("utf-8-sig"))
        except UnicodeError:
            raise HTTPException(400, "the body is not whole UTF-8 text") from None
        except SrlError as error:
            raise HTTPException(400, str(error)) from None

    async def while_awaited(self, request: Request, work: Awaitable[Result]) -> Result:
        """Hold a place in the queue for the work, and drop it if its client leaves."""
        self.inside += 1
        working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([working, leaving], return_when=asyncio.FIRST_COMPLETED)
            if not working.done():
                raise ClientDisconnect
            return working.result()
        finally:
            self.inside -= 1
            working.cancel()
            leaving.cancel()
