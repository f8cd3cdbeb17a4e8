"""Neo4j through the driver's blocking API."""

from contextlib import suppress
from typing import Any

import neo4j

from ..plan import BATCH_ROWS, Query, Table, Unchanged
from .neo4j_errors import DRIVER_ERRORS, failure
from .neo4j_shared import GRACE_S, Neo4jEngine, is_packed, statement, table
from .neo4j_values import to_driver
from .watchdog import Watchdog


class SyncNeo4j(Neo4jEngine):
    def __init__(self, address: Any, auth: Any, database: str | None) -> None:
        if not isinstance(address, str | neo4j.Driver):
            raise TypeError(
                f"expected an address or a neo4j.Driver, not {type(address)}"
            )
        super().__init__(address, auth, database, neo4j.GraphDatabase)
        self._watchdog = Watchdog(_cut_connection)

    def run(self, query: Query) -> Table:
        session = self._take_session(query)
        if query.timeout_s:
            self._watchdog.watch(session, query.timeout_s + GRACE_S)
        try:
            answer = _transact(session, query)
        except BaseException as error:
            overdue = self._watchdog.is_overdue(session)
            with suppress(*DRIVER_ERRORS):
                session.close()
            if isinstance(error, DRIVER_ERRORS):
                raise failure(error, query, overdue) from error
            raise
        finally:
            self._watchdog.release(session)
        self._keep_session(query, session)
        return answer

    def close(self) -> None:
        self._closed = True
        for session in self._idle_sessions():
            session.close()
        if self._owns_driver:
            self._driver.close()


def _transact(session: neo4j.Session, query: Query) -> Table:
    params = to_driver(dict(query.params))
    if query.autocommit or not query.writes:
        timed = neo4j.Query(statement(query), timeout=query.timeout_s)
        return _fetch(session.run(timed, params), query)
    # Only an explicit commit tells a lost reply from a write that never arrived.
    with session.begin_transaction(timeout=query.timeout_s) as transaction:
        return _fetch(transaction.run(query.cypher, params), query)


def _fetch(result: neo4j.Result, query: Query) -> Table:
    if query.sink:
        while records := result.fetch(BATCH_ROWS):
            query.sink(table(query, result.keys(), records))
    if query.max_rows is None or is_packed(query):
        return table(query, result.keys(), result)
    rows = table(query, result.keys(), result.fetch(query.max_rows))
    changed = result.consume().counters.contains_updates
    return rows if changed or not query.writes else Unchanged(*rows)


def _cut_connection(session: Any) -> None:
    # The driver has no public way to stop waiting for a server that has gone silent.
    if connection := session._connection:
        connection.socket.close()
