"""KGLite, made to behave as Neo4j does."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import kglite

from ..errors import ToolError, shorten
from ..plan import BATCH_ROWS, Plan, Query, Table, Unchanged, complete
from ..values import PropertyName
from . import kglite_dialect as dialect
from . import kglite_search as search
from .failures import database_error, still_connected, timed_out, too_large
from .kglite_computed import as_on_neo4j, with_maps_written_out
from .kglite_shortcuts import narrowed
from .kglite_store import Opened, Store
from .kglite_values import from_store, to_store

# KGLite builds every intermediate row in memory, at up to 500 bytes a unit.
_LEAST_WORK_UNITS = 2_000_000
_WORK_UNITS_PER_NODE = 10


class KGLite:
    embedded = True

    def __init__(self, address: str) -> None:
        kglite.set_query_warning_policy("silent")
        self._store = Store(address)
        self._constraints: set[tuple[str, tuple[str, ...]]] = set()

    def __str__(self) -> str:
        return self._store.path or ":memory:"

    def attempt(self, query: Query) -> Plan[Table]:
        # Writers take turns here, so constraints are only for speed, and need no setup.
        for label, properties in set(query.constraints) - self._constraints:
            names = ", ".join(f"n.{dialect.backticked(name)}" for name in properties)
            pattern = f"(n:{dialect.backticked(label)})"
            cypher = f"CREATE CONSTRAINT IF NOT EXISTS FOR {pattern} REQUIRE ({names}) IS UNIQUE"
            with suppress(ToolError):
                yield Query(cypher, {}, writes=True)
                self._constraints.add((label, properties))
        table: Table = yield query
        return table

    def set_up(self, plan: Plan[list[str]], dry_run: bool) -> Plan[list[str]]:
        if self._store.exists():
            return (yield from plan)
        if dry_run:
            return complete(plan, KGLite(":memory:").run)
        yield Query("RETURN 1", {}, writes=True)  # creates the file
        return (yield from plan)

    def run(self, query: Query) -> Table:
        try:
            if query.autocommit and not query.writes:
                return self._run_unknown(query)
            opened = (
                self._store.for_writing() if query.writes else self._store.for_reading()
            )
            return _run(opened, query, query.writes)
        except (kglite.KgError, OSError, ValueError, TypeError, OverflowError) as error:
            raise _failure(error, query) from error

    def close(self) -> None:
        self._store.close()

    async def arun(self, query: Query) -> Table:
        import asyncio

        return await asyncio.to_thread(self.run, query)

    async def aclose(self) -> None:
        import asyncio

        await asyncio.to_thread(self.close)

    def _run_unknown(self, query: Query) -> Table:
        """Try it as a read first, so that only a write takes the lease or makes a file."""
        try:
            if not self._store.exists():
                _run(Store(":memory:").for_reading(), query, writes=False)
            return _run(self._store.for_reading(), query, writes=False)
        except kglite.ReadOnlyError:
            return _run(self._store.for_writing(), query, writes=True)


def _run(opened: Opened, query: Query, writes: bool) -> Table:
    session, is_ours = opened
    rename = dialect.stored_name if is_ours else str
    cypher, given = narrowed(query.cypher, query.params)
    names = [(k, v) for k, v in given.items() if type(v) is PropertyName and v]
    if query.by_hand:
        cypher = with_maps_written_out(cypher, query.params)
    translated = dialect.translate(cypher, rename, tuple(names))
    if writes and not is_ours:
        _protect_title(translated.assigned, query.params)
    params = translated.labels | {
        dialect.parameter_name(name): (
            rename(value)
            if name in translated.subscripts and isinstance(value, str)
            else to_store(value, rename, str if query.by_hand else rename)
        )
        for name, value in given.items()
    }
    limits: dict[str, Any] = {"row_limit": query.max_rows, "timeout_ms": 0}
    if query.timeout_s:
        work = max(_LEAST_WORK_UNITS, _WORK_UNITS_PER_NODE * session.node_count())
        limits |= {
            "timeout_ms": max(1, int(1000 * query.timeout_s)),
            "max_work_units": int(work / query.row_weight),
        }
    cypher = search.prepared(session, translated.cypher)
    if query.by_hand and is_ours:
        cypher = as_on_neo4j(cypher)
    learnt: set[str] = set()
    while True:
        try:
            run = session.execute if writes else _reader(session, translated)
            result = run(cypher, params=params, **limits)
            return _table(result, query, translated, is_ours)
        except kglite.SchemaError as error:
            if str(error) in learnt or not _learn_property(session, str(error)):
                raise
            learnt.add(str(error))
        except kglite.CypherExecutionError as error:
            if not (writes and search.index_without_text(session, cypher, str(error))):
                raise
            return Table((), [])


def _reader(session: kglite.Session, translated: dialect.Translation) -> Any:
    if not translated.drops_duplicates:
        return session.cypher
    # This pass drops duplicates before WHERE has seen them, and so loses rows.
    cursor = session.cursor()
    cursor.read_only(True)
    return partial(cursor.cypher, disabled_passes=["push_distinct_into_match"])


def _table(
    result: Any, query: Query, translated: dialect.Translation, is_ours: bool
) -> Table:
    if isinstance(result, str):
        raise TypeError("FORMAT CSV gives no rows. Leave it out.")
    names = result.columns
    columns = query.columns or query.headers
    if len(columns) == len(names):
        names = _in_order_of(columns, names)
    else:
        columns = [_public_column(n) if is_ours else n for n in names]

    def table(records: list[dict[str, Any]]) -> Table:
        return Table(
            columns, from_store([[r[n] for n in names] for r in records], is_ours)
        )

    if query.sink:
        for start in range(0, len(result), BATCH_ROWS):
            query.sink(table(result[start : start + BATCH_ROWS].to_list()))
        return table([])
    found = table(result.to_list())
    if is_ours and translated.shows_schema and "properties" in names:
        at = names.index("properties")
        for row in found.rows:
            row[at] = [dialect.public_name(name) for name in row[at]]
    if is_ours and "propertyName" in names and "db.schema." in translated.cypher:
        at = names.index("propertyName")
        for row in found.rows:
            row[at] = row[at] and dialect.public_name(row[at])
    is_idle = query.writes and not any((result.stats or {}).values())
    return Unchanged(*found) if is_idle else found


def _in_order_of(columns: Sequence[str], names: list[str]) -> list[str]:
    """KGLite orders `RETURN *` its own way, and names other columns as translated."""
    wanted, given = set(columns), set(names)
    others = (name for name in names if name not in wanted)
    return [column if column in given else next(others) for column in columns]


def _public_column(name: str) -> str:
    """A column without an alias is named after its expression, as it was translated."""
    return re.sub(r"(?<=\.)\w+|\w+(?=\s*:)", lambda m: dialect.public_name(m[0]), name)


def _learn_property(session: kglite.Session, complaint: str) -> bool:
    """KGLite refuses a pattern with a property that the label has never had."""
    unknown = re.search(
        r"Unknown property '(.*)' on (.*?)\.(?: Did you.*)?$", complaint, re.MULTILINE
    )
    if not unknown:
        return False
    name, label = map(dialect.backticked, unknown.groups())
    session.execute(f"CREATE (n:{label}) SET n.{name} = null DELETE n")
    return True


def _protect_title(assigned: frozenset[str], params: Mapping[str, Any]) -> None:
    maps = [params.get(name[1:]) for name in assigned if name.startswith("$")]
    if "name" in assigned or any(isinstance(m, dict) and "name" in m for m in maps):
        message = (
            "In a store that kggen did not make, changing `name` also overwrites "
            "`title`. Nothing was changed."
        )
        raise ToolError("refused", message)


def _failure(error: Exception, query: Query) -> ToolError:
    said = shorten(str(error).partition("\n")[0], 400)
    if isinstance(error, kglite.CypherTimeoutError):
        return timed_out(query)
    if isinstance(error, kglite.WriterLeaseHeldError):
        message = "The store is in use by another writer, which must close it first."
        return ToolError("unavailable", message)
    if isinstance(
        error, kglite.FileError | kglite.FileIoError | kglite.FileFormatError | OSError
    ):
        return ToolError("unavailable", f"The store cannot be used: {said}")
    if isinstance(error, kglite.ConstraintViolationError):
        # The rest names stored properties, and advises a change to the statement.
        clash = re.sub(r"(?<=')\w+(?=' = )", lambda m: dialect.public_name(m[0]), said)
        clash = clash.partition(" — ")[0].rstrip(".")
        return ToolError("conflict", f"{clash}. Nothing was changed.")
    if "still has relationships" in said:
        return still_connected()
    if isinstance(error, kglite.ReadOnlyError):
        return ToolError("refused", "This tool only reads, and the statement writes.")
    return too_large() if "max_work_units" in said else database_error(said)
