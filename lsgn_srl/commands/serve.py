"""Serve a model over HTTP, with a page to try it at / and the API's reference at /docs.

There is no authentication: put it behind a proxy before you bind it to another address.

Example: lsgn-srl serve --port 8000
"""

import argparse
import socket
from contextlib import suppress

from lsgn_srl.api.opening import open_engine
from lsgn_srl.commands.options import add_labelling, add_only, positive, settings_of, warn, whole
from lsgn_srl.io.errors import SrlError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--host", default="127.0.0.1", help="default: 127.0.0.1")
    add("--port", type=whole, default=8000, help="0 takes a free one (default: 8000)")
    add("--max-body-bytes", metavar="N", type=positive, default=1_000_000, help="default: 1000000")
    add("--max-queue", metavar="N", type=positive, default=256, help="requests (default: 256)")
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
    import fastapi  # noqa: F401  (So that a missing extra is named.)
    import uvicorn

    from lsgn_srl.integrations.http.app import create_app

    with _listen(options.host, options.port) as listener:
        engine = open_engine(settings_of(options))
        limits = {"max_body_bytes": options.max_body_bytes, "max_queue": options.max_queue}
        server = uvicorn.Server(uvicorn.Config(create_app(engine, **limits), log_level="warning"))
        host = f"[{options.host}]" if ":" in options.host else options.host
        warn(f"serving at http://{host}:{listener.getsockname()[1]}/")
        # Uvicorn finishes the accepted requests on SIGTERM or Ctrl-C, then passes the signal on.
        with suppress(KeyboardInterrupt):
            server.run([listener])
