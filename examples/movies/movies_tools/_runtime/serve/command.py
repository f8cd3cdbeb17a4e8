"""`serve`: from the command line to a running server, and a clean end."""

import argparse
import asyncio
import gc
import json
import logging
import os
import signal
import sys
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, BinaryIO

from ..command_options import bound_view, connect_options
from .client_config import client_config
from .endpoint import TOKEN_VARIABLE, Endpoint

# For KGLite and for hooks. With asyncio's handful, a few slow calls would block the rest.
_THREADS = 64


def serve(package: Any, options: argparse.Namespace) -> int:
    endpoint = _endpoint(options)
    if options.print_config:
        print(json.dumps(client_config(package, options, endpoint), indent=2))
        return 0
    if not find_spec("mcp") or not find_spec("mcp_types"):
        raise ValueError('this needs the MCP SDK. Run: pip install "mcp>=2.4,<3"')
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    if options.log:
        logging.getLogger(package.__name__).setLevel(logging.INFO)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(package, options, endpoint or _take_standard_streams()))
    return 0


def _endpoint(options: argparse.Namespace) -> Endpoint | None:
    lists = options.allow_host, options.allow_origin
    if options.http:
        port = 8000 if options.port is None else options.port
        token = os.environ.get(TOKEN_VARIABLE)
        return Endpoint(options.host or "127.0.0.1", port, token, *lists)
    if options.host or options.port is not None or any(lists):
        raise ValueError("--host, --port, --allow-host and --allow-origin need --http")
    return None


def _take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """From here on, what a hook prints goes to stderr, and what it reads is empty."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return streams


async def _serve(
    package: Any, options: argparse.Namespace, way: Endpoint | tuple[BinaryIO, BinaryIO]
) -> None:
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
    async with package.connect_async(options.db, **connect_options(options)) as graph:
        server = bound_view(graph, options.bind, graph.tool_names).mcp_server()
        if isinstance(way, Endpoint):
            from .http import serve_http

            serving = serve_http(server, way)
        else:
            from .stdio import serve_stdio

            serving = serve_stdio(server, *way)
        gc.freeze()  # spares every later collection the SDK's many classes
        await _until_terminated(serving)


async def _until_terminated(serving: Coroutine[Any, Any, None]) -> None:
    """Clients stop a server with SIGTERM, and the graph must still be closed."""
    task = asyncio.create_task(serving)
    loop = task.get_loop()

    def stop(*signalled: object) -> None:
        if not task.done():
            loop.call_soon_threadsafe(task.cancel)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    with suppress(asyncio.CancelledError):
        await task
