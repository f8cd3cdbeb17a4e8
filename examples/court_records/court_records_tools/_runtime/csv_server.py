"""Serves CSV files on loopback, each to whoever knows its URL.

The files have no name on disk, so they end with the process however it ends.
"""

import secrets
import socketserver
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from .errors import ToolError

# Each is an open file, of which a process on macOS may have 256.
KEPT_FILES = 100

_HOST = "127.0.0.1"
_CHUNK_BYTES = 1 << 16


class Export:
    """A file that is written once, and then read by any number of threads."""

    def __init__(self) -> None:
        self.size = 0
        self._file = tempfile.TemporaryFile(prefix="csv-")  # noqa: SIM115
        self._lock = threading.Lock()

    def write(self, text: str) -> None:
        try:
            self.size += self._file.write(text.encode(errors="backslashreplace"))
            self._file.flush()
        except OSError as error:
            message = f"The CSV file cannot be written: {error.strerror}."
            raise ToolError("unavailable", message) from error

    def chunks(self) -> Iterator[bytes]:
        for start in range(0, self.size, _CHUNK_BYTES):
            with self._lock:
                if self._file.closed:
                    return
                self._file.seek(start)
                chunk = self._file.read(_CHUNK_BYTES)
            yield chunk

    def close(self) -> None:
        with self._lock, suppress(OSError):
            self._file.close()


class CsvServer:
    def __init__(self, port: int) -> None:
        self._port = port
        self._exports: dict[str, Export] = {}
        self._listener: _Listener | None = None
        self._lock = threading.Lock()
        self._closed = False

    def start(self) -> None:
        with self._lock:
            self._require_open()
            if self._listener is None:
                self._listener = listener = _listen(self._port)
                listener.exports = self._exports
                self._port = listener.server_address[1]
                threading.Thread(
                    target=listener.serve_forever, args=(0.1,), daemon=True
                ).start()

    def publish(self, export: Export) -> str:
        path = f"/{secrets.token_urlsafe(24)}.csv"
        with self._lock:
            self._require_open()
            self._exports[path] = export
            if len(self._exports) > KEPT_FILES:
                self._exports.pop(next(iter(self._exports))).close()
        return f"http://{_HOST}:{self._port}{path}"

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._listener:
                self._listener.shutdown()
                self._listener.server_close()
            while self._exports:
                self._exports.popitem()[1].close()

    def _require_open(self) -> None:
        if self._closed:
            raise ToolError("unavailable", "The graph is closed.")


class _Listener(socketserver.ThreadingTCPServer):
    daemon_threads = True
    # On Windows this would let two programs share the port.
    allow_reuse_address = sys.platform != "win32"
    request_queue_size = 64
    exports: dict[str, Export]


def _listen(port: int) -> _Listener:
    try:
        return _Listener((_HOST, port), _Download)
    except OSError:
        # The model is told the URL, so any port will do.
        return _Listener((_HOST, 0), _Download)


class _Download(BaseHTTPRequestHandler):
    server: _Listener
    timeout = 30

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        if export := self._answer():
            for chunk in export.chunks():
                self.wfile.write(chunk)

    def do_HEAD(self) -> None:
        self._answer()

    def log_message(self, format: str, *args: Any) -> None:
        """A URL is a secret."""

    def _answer(self) -> Export | None:
        # A web page can reach loopback under a name of its own.
        host = self.headers.get("Host", _HOST).partition(":")[0]
        export = self.server.exports.get(self.path)
        if export is None or host not in (_HOST, "localhost"):
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", "text/csv; charset=utf-8")
        self.send_header("Content-Length", str(export.size))
        self.send_header("Cache-Control", "no-store")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        return export
