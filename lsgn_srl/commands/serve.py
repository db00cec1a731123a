"""Serve a model over HTTP, with a page to try it at / and the API's reference at /docs.

With --token, or LSGN_SRL_TOKEN, a request must carry that token. Set one before you give --host.

Example: lsgn-srl serve --port 8000
"""

import argparse
import asyncio
import ipaddress
import os
import socket
from contextlib import suppress
from typing import Any

from lsgn_srl.api.opening import open_engine
from lsgn_srl.commands.options import add_labelling, add_only, positive, settings_of, warn, whole
from lsgn_srl.io.errors import SrlError

# How long a stopping server lets its last replies drain.
_LAST_SECONDS = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="default: 127.0.0.1")
    add("--port", type=whole, default=8000, help="0 takes a free one (default: 8000)")
    add("--max-body-bytes", metavar="N", type=positive, default=1_000_000, help="default: 1000000")
    add("--max-queue", metavar="N", type=positive, default=256, help="requests (default: 256)")
    add(
        "--max-upload-bytes",
        metavar="N",
        type=positive,
        default=50_000_000,
        help="of a file on the page (default: 50000000)",
    )
    add("--token", default=os.environ.get("LSGN_SRL_TOKEN"), help="the bearer token to ask for")
    add(
        "--allow-host",
        metavar="NAME",
        action="append",
        default=[],
        help="without a token, a further name by which it may be reached; repeatable",
    )
    add("--hide-empty", action="store_true", help="leave out frames that have no argument")
    add_only(parser)
    add_labelling(parser)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise SrlError(f"cannot listen on {host}, port {port}: {error}") from None
    # Without this, each reply on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def run(options: argparse.Namespace) -> None:
    import fastapi_offline  # noqa: F401  (So that a missing extra is named.)
    import uvicorn

    from lsgn_srl.server.app import create_app

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: Any = None) -> None:
            """Finish the accepted requests, but wait only a little for clients that are stuck."""
            gate, clock = app.state.gate, asyncio.get_running_loop().time
            last_busy = clock()
            stopping = asyncio.ensure_future(super().shutdown(sockets))
            while not (await asyncio.wait([stopping], timeout=0.2))[0]:
                last_busy = clock() if gate.inside else last_busy
                if clock() > last_busy + _LAST_SECONDS:
                    for connection in list(self.server_state.connections):
                        connection.transport.abort()

    if options.token is not None and not options.token.strip():
        raise SrlError("the token is empty, so it would let everyone in; give one, or leave it out")
    with _listen(options.host, options.port) as listener:
        names = ("max_body_bytes", "max_queue", "max_upload_bytes", "token")
        app = create_app(
            open_engine(settings_of(options)),
            hosts=[options.host, *options.allow_host],
            **{n: getattr(options, n) for n in names},
        )
        host, (address, port, *_) = options.host, listener.getsockname()
        warn(f"serving at http://{f'[{host}]' if ':' in host else host}:{port}/")
        if not options.token and not ipaddress.ip_address(address).is_loopback:
            warn("other machines can reach this server, and it has no --token")
        # Uvicorn stops on SIGTERM or Ctrl-C, and then passes the signal on.
        with suppress(KeyboardInterrupt):
            Server(uvicorn.Config(app, log_level="warning")).run([listener])
