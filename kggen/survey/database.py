"""A database opened for reading only."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from kggen.runtime.engines import BlockingEngine, environment_login, open_engine
from kggen.runtime.engines.kglite_dialect import SPECIAL_NAMES, public_name
from kggen.runtime.plan import Query
from kggen.survey.catalog import Rule, constraint_kind, index_kind, rule_of

_STORE_MARK = ("_Kggen",)
_LOG_HEADER_BYTES = 5


class Database:
    def __init__(self, engine: BlockingEngine) -> None:
        self.engine = engine

    def read(self, cypher: str, **params: Any) -> list[dict[str, Any]]:
        return self.engine.run(Query(cypher, params)).dicts()

    @cached_property
    def _constraints(self) -> list[Rule]:
        rows = self.read("SHOW CONSTRAINTS YIELD *")
        return [rule_of(row, constraint_kind(row["type"])) for row in rows]

    @cached_property
    def rules(self) -> list[Rule]:
        """Its constraints, and the indexes that are neither built in nor a constraint's."""
        indexes = [
            rule_of(row, index_kind(row["type"]))
            for row in self.read("SHOW INDEXES YIELD *")
            if row["type"] != "LOOKUP" and not row.get("owningConstraint")
        ]
        rules = dict.fromkeys([*self._constraints, *indexes])
        return [rule for rule in rules if rule.owners != _STORE_MARK]

    @cached_property
    def is_foreign_store(self) -> bool:
        """KGLite makes up an `id`, `title` and `type` for what it holds in such a store."""
        is_ours = any(rule.owners == _STORE_MARK for rule in self._constraints)
        return self.engine.embedded and not is_ours

    def property_name(self, key: str) -> str | None:
        """The user's name for what `keys()` lists; None for the engine's or kggen's own."""
        if key.startswith("_kggen"):
            return None
        if not self.engine.embedded or self.is_foreign_store:
            return key
        return None if key in SPECIAL_NAMES else public_name(key)


@contextmanager
def open_database(address: str | None, name: str | None = None) -> Iterator[Database]:
    """Credentials in the address come first, then those of the environment."""
    login = environment_login()
    auth = None if "@" in (address or "") else login["auth"]
    with ExitStack() as stack:
        if address and _has_unsaved_writes(address):
            # Opening a store replays its log into it, and needs the writer's lease.
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            for suffix in ("", "-wal"):
                if Path(address + suffix).exists():
                    shutil.copyfile(address + suffix, Path(folder, f"copy.kgl{suffix}"))
            address = str(Path(folder, "copy.kgl"))
        engine = open_engine(address, auth=auth, database=name or login["database"])
        yield Database(stack.enter_context(closing(engine)))


def _has_unsaved_writes(address: str) -> bool:
    log = Path(f"{address}-wal")
    is_store = "://" not in address and log.is_file()
    return is_store and log.stat().st_size > _LOG_HEADER_BYTES


def is_users(rule: Rule) -> bool:
    """Not one that Neo4j's apps, or the fact tools, make for themselves."""
    is_ours = any(name.startswith("_kggen") for name in rule.properties)
    return not (is_ours or all(map(is_internal, rule.owners)))


def is_internal(label: str) -> bool:
    """Bloom and NeoDash keep their settings in the user's graph."""
    return label.startswith(("_Bloom_", "_Neodash_"))
