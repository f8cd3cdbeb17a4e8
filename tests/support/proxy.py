"""A loopback proxy in front of Neo4j that can lose replies."""

import socket
import threading
from contextlib import suppress

COMMIT = b"\x00\x02\xb0\x12\x00\x00"


class Proxy:
    def __init__(self, port):
        self.silent = False
        self.loses_commit_replies = False
        self._port = port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = [self._listener]
        self.uri = f"bolt://127.0.0.1:{self._listener.getsockname()[1]}"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception):
        for each in self._sockets:
            _hang_up(each)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                server = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [client, server]
                doomed = threading.Event()
                for ends in ((client, server, True), (server, client, False)):
                    threading.Thread(
                        target=self._pass, args=(*ends, doomed), daemon=True
                    ).start()

    def _pass(self, source, target, is_request, doomed):
        with suppress(OSError):
            while data := source.recv(65536):
                if is_request and self.loses_commit_replies and COMMIT in data:
                    doomed.set()
                elif doomed.is_set():
                    break
                if not self.silent:
                    target.sendall(data)
        _hang_up(target)


def _hang_up(connection):
    with suppress(OSError), connection:
        connection.shutdown(socket.SHUT_RDWR)
