"""A KGLite graph, in memory or in a file: opening it, and knowing its format."""

import os
import threading
from contextlib import suppress
from typing import Any, NamedTuple

import kglite

from ..errors import ToolError

FORMAT = 1

# A constraint survives a kill and a save, and adds no node or label.
_MARK = f"CREATE CONSTRAINT kggen_store_{FORMAT} FOR (n:_Kggen) REQUIRE n.v IS UNIQUE"
_EMPTY_LOG_BYTES = 5


class Opened(NamedTuple):
    session: kglite.Session
    is_ours: bool
    """kggen made the store, and so has renamed its special properties."""


class Store:
    """Only a writer holds a file's lease, so any number of programs can read it."""

    def __init__(self, address: str) -> None:
        self.path = None if address == ":memory:" else os.path.abspath(address)
        self._lock = threading.Lock()
        self._writer: Opened | None = None
        self._reader: tuple[Any, Opened] | None = None
        self._closed = False

    def exists(self) -> bool:
        return self.path is None or self._version() != (None, False)

    def for_reading(self) -> Opened:
        if self._writer or self._closed or self.path is None:
            return self.for_writing()
        version = saved, has_log = self._version()
        if has_log:  # only a writer replays what a crash left in the log
            return self.for_writing()
        if saved is None:
            message = f"{self.path} does not exist. Check the path, or run setup()."
            raise ToolError("unavailable", message)
        with self._lock:
            if self._reader is None or self._reader[0] != version:
                session = kglite.open_session(self.path)
                self._reader = version, Opened(session, _format(session) is not None)
            return self._reader[1]

    def for_writing(self) -> Opened:
        with self._lock:
            if self._closed:
                raise ToolError("unavailable", "The graph is closed.")
            if self._writer is None:
                self._writer, self._reader = self._open_writer(), None
            return self._writer

    def close(self) -> None:
        with self._lock:
            writer, self._writer, self._reader = self._writer, None, None
            self._closed = True
        if writer and self.path:
            writer.session.close()

    def _open_writer(self) -> Opened:
        if self.path is None:
            session = kglite.KnowledgeGraph().session()
        else:
            session = kglite.open_session(self.path, durable="full")
            _skip_used_ids(session)
        if _format(session) is not None:
            return Opened(session, True)
        if session.node_count() or len(session.cypher("SHOW INDEXES")):
            return Opened(session, False)
        session.execute(_MARK)
        if self.path:
            session.save()
        return Opened(session, True)

    def _version(self) -> tuple[Any, bool]:
        """What tells one save from the next, and whether there are writes since."""
        saved, log = _stat(f"{self.path}"), _stat(f"{self.path}-wal")
        identity = saved and (saved.st_ino, saved.st_mtime_ns, saved.st_size)
        return identity, log is not None and log.st_size > _EMPTY_LOG_BYTES


def _skip_used_ids(session: kglite.Session) -> None:
    """KGLite forgets its last id on closing, and after a delete gives out one in use."""
    ids = "MATCH (n) WHERE n.id IS :: INTEGER RETURN labels(n)[0] AS label, max(n.id) AS id"
    last = max(session.cypher(ids).to_list(), key=lambda row: row["id"], default=None)
    if last:
        with suppress(kglite.KgError):  # a store from elsewhere may forbid such a node
            session.execute("CREATE (n:$label {id: $id + 1}) DELETE n", params=last)


def _stat(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)
    except FileNotFoundError:
        return None


def _format(session: kglite.Session) -> int | None:
    for row in session.cypher("SHOW CONSTRAINTS").to_list():
        version = row["name"].removeprefix("kggen_store_")
        if row["labelsOrTypes"] == ["_Kggen"] and version.isdigit():
            if int(version) > FORMAT:
                if session.path:
                    session.close()
                message = f"The store has format {version}. Rebuild with a newer kggen."
                raise ToolError("unavailable", message)
            return int(version)
    return None
