"""The MCP server over streamable HTTP: on loopback only, and only for those who have the token."""

import contextlib
import hmac
import socket
import sys

import uvicorn
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from marionette_mcp.errors import MarionetteError
from marionette_mcp.library.session import Session
from marionette_mcp.server import MarionetteServer

HOST = "127.0.0.1"


def _guarded(app: ASGIApp, token: str) -> ASGIApp:
    expected = f"Bearer {token}".encode()

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        given = dict(scope.get("headers", [])).get(b"authorization", b"")
        if scope["type"] == "lifespan" or hmac.compare_digest(given, expected):
            await app(scope, receive, send)
        else:
            refusal = "Send the server's token as `Authorization: Bearer TOKEN`."
            await PlainTextResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})(scope, receive, send)

    return guard


async def serve_http(session: Session, port: int, token: str) -> None:
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise MarionetteError(f"Cannot listen on port {port}: {error.strerror}. Pass another --port.") from None
    # For a loopback host, the SDK checks the Host and Origin headers.
    app = _guarded(MarionetteServer(session).streamable_http_app(host=HOST), token)
    print(f"Serving MCP at http://{HOST}:{listener.getsockname()[1]}/mcp", file=sys.stderr, flush=True)
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    # Uvicorn raises a signal again once it has stopped. This outer capture holds that back until the apps have ended.
    with contextlib.closing(listener), server.capture_signals():
        try:
            await server.serve([listener])
        finally:
            await session.close()
