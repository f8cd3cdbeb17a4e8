"""The streams that the SDK's server runs on, over standard input and output.

The SDK's own pair reads a line of any length, leaves one that is not JSON unanswered,
and hands each message to a thread three times.
"""

import asyncio
import json
import re
import threading
from contextlib import suppress
from typing import Any, BinaryIO, Self

from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.transport_security import DEFAULT_MAX_REQUEST_BODY_SIZE as MAX_BYTES
from mcp.shared.message import SessionMessage
from pydantic import ValidationError
from pydantic_core import from_json

# How long calls that are under way may take to end, once the input has.
_LAST_REPLIES_S = 5.0
_MOST_LINES_WAITING = 16
# Clients put the id before the parameters or after them, never inside.
_ID = rb'"id"\s*:\s*(-?\d{1,18}|"[\w.:-]{1,100}")\s*'
_ID_FIRST = rb'\s*\{(?:\s*"\w+"\s*:\s*"[^"]*"\s*,)*\s*' + _ID + rb"[,}]"
_ID_LAST = _ID + rb'(?:,\s*"\w+"\s*:\s*"[^"]*"\s*)*\}\s*$'
_EDGE_BYTES = 256


async def serve_stdio(server: Server[Any], source: BinaryIO, sink: BinaryIO) -> None:
    wire = _Wire(source, sink)
    await server.run(wire, wire, server.create_initialization_options())


class _Wire:
    def __init__(self, source: BinaryIO, sink: BinaryIO) -> None:
        self._sink = sink
        self._loop = asyncio.get_running_loop()
        self._lines: asyncio.Queue[tuple[bytes, bool]] = asyncio.Queue()
        self._room = threading.Semaphore(_MOST_LINES_WAITING)
        self._unanswered: set[object] = set()
        # A thread can wait on a file, or on Windows, where the event loop cannot.
        threading.Thread(target=self._read, args=(source,), daemon=True).start()

    def _read(self, source: BinaryIO) -> None:
        with suppress(RuntimeError):  # the loop has closed
            while True:
                self._room.acquire()
                line = _next_line(source)
                self._loop.call_soon_threadsafe(self._lines.put_nowait, line)
                if not line[0]:
                    return

    async def receive(self) -> SessionMessage:
        while True:
            line, is_whole = await self._lines.get()
            self._room.release()
            if not line:
                await self._await_last_replies()
                raise StopAsyncIteration
            if not is_whole:
                problem = f"The request is longer than {MAX_BYTES} bytes."
                self._refuse(line, types.INVALID_REQUEST, problem)
            elif not line.isspace() and (message := self._parse(line)):
                return SessionMessage(message)

    async def send(self, item: SessionMessage, /) -> None:
        self._unanswered.discard(getattr(item.message, "id", None))
        self._write(item.message)

    def _parse(self, line: bytes) -> types.JSONRPCMessage | None:
        try:
            data = from_json(line)
        except ValueError as error:
            self._refuse(line, types.PARSE_ERROR, f"The request is not JSON: {error}.")
            return None
        try:
            if isinstance(data, dict) and "id" in data and "method" in data:
                request = types.JSONRPCRequest.model_validate(data, by_name=False)
                self._unanswered.add(request.id)
                return request
            message = types.jsonrpc_message_adapter.validate_python(data, by_name=False)
        except ValidationError:
            self._refuse(line, types.INVALID_REQUEST, "This is not a JSON-RPC request.")
            return None
        match data:
            case {"method": "notifications/cancelled", "params": {"requestId": id}}:
                self._unanswered = {other for other in self._unanswered if other != id}
        return message

    def _refuse(self, line: bytes, code: int, message: str) -> None:
        """With the request's id if it can be found, or its sender would wait for ever."""
        head, tail = line[:_EDGE_BYTES], line[-_EDGE_BYTES:]
        found = re.match(_ID_FIRST, head) or re.search(_ID_LAST, tail)
        id = None
        with suppress(ValueError):
            id = json.loads(found[1]) if found else None
        error = types.ErrorData(code=code, message=message)
        self._write(types.JSONRPCError(jsonrpc="2.0", id=id, error=error))

    def _write(self, message: types.JSONRPCMessage) -> None:
        line = message.__pydantic_serializer__.to_json(
            message, by_alias=True, exclude_unset=True
        )
        with suppress(BrokenPipeError):  # the client has gone, and the input ends next
            self._sink.write(line + b"\n")
            self._sink.flush()

    async def _await_last_replies(self) -> None:
        deadline = self._loop.time() + _LAST_REPLIES_S
        while self._unanswered and self._loop.time() < deadline:
            await asyncio.sleep(0.01)

    def __aiter__(self) -> Self:
        return self

    __anext__ = receive

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        pass

    async def aclose(self) -> None:
        pass


def _next_line(source: BinaryIO) -> tuple[bytes, bool]:
    """A line and whether it is whole. Of one that is too long, only the ends are kept."""
    try:
        line = source.readline(MAX_BYTES + 1)
        if len(line) <= MAX_BYTES or line.endswith(b"\n"):
            return line, True
        tail = line[-_EDGE_BYTES:]
        while not tail.endswith(b"\n") and (more := source.readline(MAX_BYTES)):
            tail = (tail + more)[-_EDGE_BYTES:]
    except OSError:
        return b"", True
    return line[:_EDGE_BYTES] + tail, False
