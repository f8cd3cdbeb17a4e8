"""What the sync and async Neo4j engines share: everything but waiting."""

import random
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any
from urllib.parse import unquote, urlsplit

import neo4j
from neo4j import exceptions, graph, spatial, vector

from ...cypher.lexer import quote_name
from .. import values
from ..errors import ToolError, listed
from ..indexes import Signature, existing_constraints
from ..plan import Pause, Plan, Query, Table, relay
from .neo4j_errors import Retryable

# The server may take seconds to notice its own time limit, and a dead one never does.
GRACE_S = 2.0

_CONNECT_TIMEOUT_S = 10.0


class Neo4jEngine:
    embedded = False

    def __init__(
        self, address: Any, auth: Any, database: str | None, drivers: Any
    ) -> None:
        self._owns_driver = isinstance(address, str)
        self._driver = (
            _connect(drivers, address, auth) if self._owns_driver else address
        )
        self._database = database
        self._constraints: set[Signature] = set()
        self._idle: dict[tuple[bool, float], list[Any]] = defaultdict(list)
        self._closed = False

    def __str__(self) -> str:
        return "Neo4j"

    def attempt(self, query: Query) -> Plan[Table]:
        if query.constraints:
            yield from self._require_constraints(query)
        deadline = time.monotonic() + (query.timeout_s or 30)
        tries = 0
        while True:
            try:
                table: Table = yield query
                return table
            except Retryable as error:
                tries += 1
                if tries >= error.tries or time.monotonic() > deadline:
                    raise ToolError(error.code, error.message) from error.__cause__
            yield Pause(random.uniform(0, min(0.01 * 2**tries, 1)))

    def set_up(self, plan: Plan[list[str]], dry_run: bool) -> Plan[list[str]]:
        return relay(plan, self.attempt)

    def _require_constraints(self, query: Query) -> Plan[None]:
        needed = {("unique", label, tuple(sorted(p))) for label, p in query.constraints}
        if not needed <= self._constraints:
            self._constraints = yield from relay(
                existing_constraints(query.timeout_s), self.attempt
            )
        for _, label, properties in sorted(needed - self._constraints):
            message = (
                f"The database has no uniqueness constraint on {label} "
                f"({listed(properties)}), so this write could make duplicates. "
                "The program must run setup() first. Nothing was changed."
            )
            raise ToolError("refused", message)

    def _keep_session(self, query: Query, session: Any) -> None:
        """An idle session holds no connection, and making a new one slows a call."""
        self._idle[_session_kind(query)].append(session)

    def _idle_sessions(self) -> list[Any]:
        """Handed over to be closed, or the driver warns of each."""
        idle, self._idle = self._idle, defaultdict(list)
        return [session for kind in list(idle.values()) for session in kind]

    def _take_session(self, query: Query) -> Any:
        if self._closed:
            raise ToolError("unavailable", "The graph is closed.")
        try:
            return self._idle[_session_kind(query)].pop()
        except IndexError:
            return self._new_session(*_session_kind(query))

    def _new_session(self, may_write: bool, timeout_s: float) -> Any:
        is_routed = isinstance(self._driver, neo4j.Neo4jDriver | neo4j.AsyncNeo4jDriver)
        return self._driver.session(
            database=self._database,
            default_access_mode=neo4j.WRITE_ACCESS if may_write else neo4j.READ_ACCESS,
            # So that a read on any member of a cluster sees the writes before it.
            bookmark_manager=(
                self._driver.execute_query_bookmark_manager if is_routed else None
            ),
            connection_acquisition_timeout=timeout_s + GRACE_S,
            notifications_min_severity="OFF",
        )


def _session_kind(query: Query) -> tuple[bool, float]:
    return query.writes or query.autocommit, query.timeout_s or _CONNECT_TIMEOUT_S


def _connect(drivers: Any, address: str, auth: Any) -> Any:
    try:
        parts = urlsplit(address)
        if not parts.scheme.startswith(("bolt", "neo4j")):
            raise ValueError("not Bolt")  # such as Neo4j Browser's http:// address
        if address.count("@") > parts.netloc.count("@"):
            raise ValueError("a part of the password would be taken for the host")
        if parts.password is not None:
            auth = auth or (unquote(parts.username or ""), unquote(parts.password))
            address = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
        _ = parts.port  # raises if a password's odd characters have spilt into it
        return drivers.driver(
            address,
            auth=auth,
            connection_timeout=_CONNECT_TIMEOUT_S,
            telemetry_disabled=True,
        )
    except (ValueError, exceptions.DriverError):
        # The address is not shown, since it may hold a password.
        message = "The address must look like neo4j://host:7687, bolt://host or neo4j+s://host."
        raise ToolError("unavailable", message) from None


def is_packed(query: Query) -> bool:
    return bool(query.columns) and not query.writes and not query.sink


def statement(query: Query) -> str:
    if is_packed(query):
        return _packed(query.cypher, tuple(query.columns), query.max_rows)
    return query.cypher


@lru_cache(maxsize=2048)
def _packed(cypher: str, columns: tuple[str, ...], max_rows: int | None) -> str:
    """The driver decodes one record of many rows several times as fast as many records."""
    row = ", ".join(map(quote_name, columns))
    limit = "" if max_rows is None else f"WITH * LIMIT {max_rows}\n"
    return f"CALL () {{\n{cypher}\n}}\n{limit}RETURN collect([{row}]) AS `all rows`"


def table(query: Query, columns: Sequence[str], records: Iterable[Any]) -> Table:
    rows = [list(record) for record in records]
    if is_packed(query):
        columns, rows = query.columns, rows[0][0]
    return Table(tuple(columns), values.converted(rows, _from_driver))


def _from_driver(value: Any) -> Any:
    if isinstance(value, graph.Node):
        return values.Node(value.element_id, tuple(value.labels), _properties(value))
    if isinstance(value, graph.Relationship):
        start = value.start_node.element_id if value.start_node is not None else ""
        return values.Relationship(start, value.type, _properties(value))
    if isinstance(value, graph.Path):
        parts = (value.nodes, value.relationships)
        return values.Path(*([_from_driver(item) for item in part] for part in parts))
    if isinstance(value, neo4j.time.Duration):
        return values.Duration.of(
            value.months, value.days, value.seconds, value.nanoseconds
        )
    if isinstance(value, spatial.Point):
        is_flat = isinstance(value, spatial.CartesianPoint)
        axes = values.POINT_AXES[3 if is_flat else 1]
        return values.Point(zip(axes, value, strict=False))
    if isinstance(
        value, vector.Vector | neo4j.time.Date | neo4j.time.Time | neo4j.time.DateTime
    ):
        return value.to_native()
    return value


def _properties(entity: Any) -> Any:
    return values.converted(dict(entity.items()), _from_driver)
