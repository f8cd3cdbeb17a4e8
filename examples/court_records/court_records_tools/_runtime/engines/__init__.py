"""Neo4j and KGLite behind one interface. Each is imported only when it is used."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Protocol

from ..errors import ToolError
from ..plan import Plan, Query, Table

if TYPE_CHECKING:
    from .kglite_engine import KGLite


class Engine(Protocol):
    embedded: bool

    def attempt(self, query: Query) -> Plan[Table]:
        """The steps that running a query takes, with any checks and retries."""

    def set_up(self, plan: Plan[list[str]], dry_run: bool) -> Plan[list[str]]:
        """The steps that `setup` takes."""


class BlockingEngine(Engine, Protocol):
    def run(self, query: Query) -> Table: ...

    def close(self) -> None: ...


class AsyncEngine(Engine, Protocol):
    async def arun(self, query: Query) -> Table: ...

    async def aclose(self) -> None: ...


def environment_login() -> dict[str, Any]:
    """`auth` and `database`, as the environment gives them."""
    password = os.environ.get("NEO4J_PASSWORD")
    auth = (os.environ.get("NEO4J_USERNAME", "neo4j"), password) if password else None
    return {"auth": auth, "database": os.environ.get("NEO4J_DATABASE") or None}


def open_engine(
    address: Any = None, *, auth: Any = None, database: str | None = None
) -> BlockingEngine:
    """Nothing is reached yet, so this works while the database is down."""
    address, auth, database = _with_defaults(address, auth, database)
    if _is_embedded(address):
        return _open_embedded(address)
    with _needing("neo4j"):
        from .neo4j_sync import SyncNeo4j
    return SyncNeo4j(address, auth, database)


def open_async_engine(
    address: Any = None, *, auth: Any = None, database: str | None = None
) -> AsyncEngine:
    address, auth, database = _with_defaults(address, auth, database)
    if _is_embedded(address):
        return _open_embedded(address)
    with _needing("neo4j"):
        from .neo4j_async import AsyncNeo4j
    return AsyncNeo4j(address, auth, database)


def _open_embedded(address: str) -> "KGLite":
    with _needing("kglite==0.21.2"):
        from .kglite_engine import KGLite
    return KGLite(address)


def _with_defaults(address: Any, auth: Any, database: str | None) -> tuple[Any, ...]:
    if address is not None:
        is_path = isinstance(address, os.PathLike)
        return os.fspath(address) if is_path else address, auth, database
    if not os.environ.get("NEO4J_URI"):
        message = f"No database is named. Give {_ADDRESSES}, or set NEO4J_URI."
        raise ToolError("unavailable", message)
    login = environment_login()
    return os.environ["NEO4J_URI"], auth or login["auth"], database or login["database"]


_ADDRESSES = 'a neo4j:// or bolt:// address, a .kgl file or ":memory:"'


def _is_embedded(address: Any) -> bool:
    if not isinstance(address, str) or "://" in address:
        return False
    if address != ":memory:" and not address.lower().endswith(".kgl"):
        # Not shown, since it may hold a password.
        raise ToolError("unavailable", f"The database must be {_ADDRESSES}.")
    return True


@contextmanager
def _needing(requirement: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"{error.name} is not installed. Run: pip install {requirement}"
        raise ToolError("unavailable", message) from error
