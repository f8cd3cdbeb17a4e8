"""The constraints and indexes that the tools rely on, and how `setup` makes them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .errors import ToolError
from .plan import Plan, Query

IndexKind = Literal["unique", "range", "fulltext", "vector"]
Signature = tuple[str, str, tuple[str, ...]]

_SHOW = "SHOW {} YIELD name, type, labelsOrTypes, properties"


class Index(NamedTuple):
    kind: IndexKind
    owner: str
    """A label or relationship type."""
    properties: tuple[str, ...]
    cypher: str
    name: str | None = None
    """Set where statements call the index by name."""
    embedded: bool = True
    """Whether KGLite has such an index."""

    @property
    def signature(self) -> Signature:
        return self.kind, self.owner, tuple(sorted(self.properties))


def existing_constraints(timeout_s: float | None = 30) -> Plan[set[Signature]]:
    table = yield Query(_SHOW.format("CONSTRAINTS"), {}, timeout_s=timeout_s)
    return {
        ("unique", owners[0], tuple(sorted(properties)))
        for _, kind, owners, properties in table.rows
        if "UNIQUE" in kind or "KEY" in kind
    }


def missing_indexes(wanted: Sequence[Index], embedded: bool) -> Plan[list[Index]]:
    present = yield from existing_constraints()
    table = yield Query(_SHOW.format("INDEXES"), {})
    names = {name for name, *_ in table.rows}
    present |= {
        (kind.lower(), owner, tuple(sorted(properties)))
        for _, kind, owners, properties in table.rows
        for owner in owners or ()
    }
    return [
        index
        for index in wanted
        if index.embedded or not embedded
        if index.name not in names
        if index.signature not in present
    ]


def set_up(wanted: Sequence[Index], embedded: bool, dry_run: bool) -> Plan[list[str]]:
    missing = yield from missing_indexes(wanted, embedded)
    if dry_run:
        return [index.cypher for index in missing]
    failures = []
    for index in missing:
        try:
            yield Query(index.cypher, {}, writes=True)
        except ToolError as error:
            if error.code not in ("database", "conflict"):
                raise
            failures.append(f"{index.cypher}: {error}")
    if missing and not embedded:
        yield Query("CALL db.awaitIndexes(3600)", {}, autocommit=True)
    if failures:
        raise ToolError("database", "Could not finish setup. " + "\n".join(failures))
    return [index.cypher for index in missing]
