"""Neo4j through the driver's async API."""

import asyncio
from contextlib import suppress
from typing import Any

import neo4j

from ..plan import BATCH_ROWS, Query, Table, Unchanged
from .failures import outcome_unknown, timed_out
from .neo4j_errors import DRIVER_ERRORS, failure
from .neo4j_shared import GRACE_S, Neo4jEngine, is_packed, statement, table
from .neo4j_values import to_driver


class AsyncNeo4j(Neo4jEngine):
    def __init__(self, address: Any, auth: Any, database: str | None) -> None:
        if not isinstance(address, str | neo4j.AsyncDriver):
            kind = type(address)
            raise TypeError(f"expected an address or a neo4j.AsyncDriver, not {kind}")
        super().__init__(address, auth, database, neo4j.AsyncGraphDatabase)

    async def arun(self, query: Query) -> Table:
        session: neo4j.AsyncSession = self._take_session(query)
        limit = asyncio.timeout(query.timeout_s and query.timeout_s + GRACE_S)
        committing = query.autocommit
        try:
            params = to_driver(dict(query.params))
            async with limit:
                if query.autocommit or not query.writes:
                    timed = neo4j.Query(statement(query), timeout=query.timeout_s)
                    answer = await _fetch(await session.run(timed, params), query)
                else:
                    work = await session.begin_transaction(timeout=query.timeout_s)
                    answer = await _fetch(await work.run(query.cypher, params), query)
                    committing = True
                    await work.commit()
        except DRIVER_ERRORS as error:
            if limit.expired():
                await _abandon(session)
                raise (outcome_unknown() if committing else timed_out(query)) from None
            await _roll_back(session)
            raise failure(error, query) from error
        except BaseException:
            await _abandon(session)
            raise
        self._keep_session(query, session)
        return answer

    async def aclose(self) -> None:
        self._closed = True
        for session in self._idle_sessions():
            await session.close()
        if self._owns_driver:
            await self._driver.close()


async def _roll_back(session: neo4j.AsyncSession) -> None:
    """Unlike cancelling, this keeps the connection for the next call."""
    try:
        with suppress(*DRIVER_ERRORS):
            await asyncio.wait_for(session.close(), GRACE_S)
    finally:
        await _abandon(session)


async def _abandon(session: neo4j.AsyncSession) -> None:
    session.cancel()  # frees the connection, and with it the server's work
    await session.close()  # has nothing left to wait for


async def _fetch(result: neo4j.AsyncResult, query: Query) -> Table:
    if query.sink:
        while records := await result.fetch(BATCH_ROWS):
            query.sink(table(query, result.keys(), records))
    if query.max_rows is None or is_packed(query):
        return table(query, result.keys(), [record async for record in result])
    rows = table(query, result.keys(), await result.fetch(query.max_rows))
    changed = (await result.consume()).counters.contains_updates
    return rows if changed or not query.writes else Unchanged(*rows)
