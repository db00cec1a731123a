"""Without a token, any web page could use the server through its reader's browser.

Such a request has that page's Origin, or else its Host, if the page has pointed its own name at us.
"""

from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse

_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def _name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


class OwnOriginOnly:
    """``hosts`` are further names of this server."""

    def __init__(self, app: Any, hosts: Sequence[str]) -> None:
        self._app, self._hosts = app, {*_LOOPBACK, *map(str.lower, hosts)}

    def _fault(self, scope: Any) -> str | None:
        headers, address = Headers(scope=scope), (scope.get("server") or [""])[0]
        host, origin = headers.get("host", address), headers.get("origin")
        if _name(host) not in {*self._hosts, address}:
            return f"{host!r} is not this server's name; start it with --allow-host or --token"
        own = origin and origin.partition("://")[2].lower()
        if (
            origin is not None
            and own != host.lower()
            and _name(own or "") not in self._hosts - {*_LOOPBACK}
        ):
            return f"a page of {origin!r} may not use this server, which has no --token"
        return None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        fault = self._fault(scope) if scope["type"] == "http" else None
        await (JSONResponse({"error": fault}, 403) if fault else self._app)(scope, receive, send)
