"""Streamable HTTP, behind the checks that its endpoint calls for."""

import hmac
import socket
import sys
from dataclasses import replace
from typing import Any

import uvicorn
from mcp.server.lowlevel import Server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from .endpoint import Endpoint


async def serve_http(server: Server[Any], endpoint: Endpoint) -> None:
    family = socket.AF_INET6 if ":" in endpoint.host else socket.AF_INET
    with socket.create_server((endpoint.host, endpoint.port), family=family) as door:
        door.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        endpoint = replace(endpoint, port=door.getsockname()[1])
        config = uvicorn.Config(
            http_app(server, endpoint),
            log_config=None,
            ws="none",
            # A client may hold an event stream open for ever.
            timeout_graceful_shutdown=2,
        )
        print(f"Serving MCP at {endpoint.url}", file=sys.stderr, flush=True)
        await uvicorn.Server(config).serve([door])


def http_app(server: Server[Any], endpoint: Endpoint) -> ASGIApp:
    app = server.streamable_http_app(
        json_response=True,
        json_cancel_on_disconnect=True,
        transport_security=_security(endpoint),
    )
    return _behind_token(app, endpoint.token) if endpoint.token else app


def _security(endpoint: Endpoint) -> TransportSecuritySettings:
    """Left to itself, the SDK checks nothing on any address but the usual three."""
    names = ["localhost", "127.0.0.1", "[::1]", endpoint.url_host]
    local = [f"{name}{port}" for name in names for port in ("", ":*")]
    others = [f"{name}{port}" for name in endpoint.allowed_hosts for port in ("", ":*")]
    origins = [f"http://{name}" for name in local] if endpoint.is_loopback else []
    return TransportSecuritySettings(
        allowed_hosts=local + others,
        allowed_origins=[*origins, *endpoint.allowed_origins],
        # A public server's names are not known here; its token stops DNS rebinding.
        validate_host=endpoint.is_loopback or bool(others),
    )


def _behind_token(app: ASGIApp, token: str) -> ASGIApp:
    refusal = PlainTextResponse(
        "A valid bearer token is required.", 401, {"WWW-Authenticate": "Bearer"}
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        header = dict(scope.get("headers", ())).get(b"authorization", b"")
        scheme, _, given = header.partition(b" ")
        is_valid = hmac.compare_digest(given, token.encode())
        may_pass = is_valid and scheme.lower() == b"bearer"
        handle = app if may_pass or scope["type"] == "lifespan" else refusal
        await handle(scope, receive, send)

    return guarded
