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
    stand_ins: "tuple[Index, ...]" = ()
    """What KGLite has in its place."""
    ancestors: tuple[str, ...] = ()
    """Other labels whose index serves as well."""
    dimensions: int | None = None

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


class Existing(NamedTuple):
    name: str
    kind: str
    owners: list[str]
    properties: list[str]
    dimensions: int | None


def existing_indexes() -> Plan[list[Existing]]:
    table = yield Query(_SHOW.format("INDEXES") + ", options", {})
    return [
        Existing(
            name,
            kind.lower(),
            owners or [],
            properties or [],
            (options or {}).get("indexConfig", {}).get("vector.dimensions"),
        )
        for name, kind, owners, properties, options in table.rows
    ]


def set_up(wanted: Sequence[Index], embedded: bool, dry_run: bool) -> Plan[list[str]]:
    if embedded:
        wanted = [w for i in wanted for w in ([i] if i.embedded else i.stand_ins)]
    present = yield from existing_constraints()
    existing = yield from existing_indexes()
    names = {other.name for other in existing}
    present |= {
        (other.kind, owner, tuple(sorted(other.properties)))
        for other in existing
        for owner in other.owners
    }
    missing = list(
        dict.fromkeys(
            index.cypher
            for index in wanted
            if (
                index.name not in names
                if index.name
                else index.signature not in present
            )
        )
    )
    if dry_run:
        return missing
    failures = []
    for cypher in missing:
        try:
            yield Query(cypher, {}, writes=True)
        except ToolError as error:
            if error.code not in ("database", "conflict"):
                raise
            failures.append(f"{cypher}: {error}")
    if missing and not embedded:
        yield Query("CALL db.awaitIndexes(3600)", {}, autocommit=True)
    if named := [index for index in wanted if index.name]:
        existing = yield from existing_indexes()
        failures += filter(None, (_fault(index, existing) for index in named))
    if failures:
        raise ToolError("database", "Could not finish setup. " + "\n".join(failures))
    return missing


def _fault(index: Index, existing: list[Existing]) -> str | None:
    """IF NOT EXISTS is silent when the name, or what it would cover, is taken."""
    about = f"{index.owner}.{', '.join(index.properties)}"
    serving = [
        other
        for other in existing
        if other.kind == index.kind and set(index.properties) <= set(other.properties)
        if not {index.owner, *index.ancestors}.isdisjoint(other.owners)
    ]
    for other in serving:
        if other.name == index.name:
            if other.dimensions in (None, index.dimensions):
                return None
            return (
                f'The index "{index.name}" has {other.dimensions} dimensions, and the '
                f"manifest has {index.dimensions}. Drop it, or change `dimensions`."
            )
    if any(other.name == index.name for other in existing):
        return (
            f'The index "{index.name}" is not a {index.kind} index on {about}. '
            "Drop it, or name another in the manifest."
        )
    if not serving:
        return None  # its statement has failed, which is reported
    field = "fulltext" if index.kind == "fulltext" else "index"
    return (
        f'{about} already has the {index.kind} index "{serving[0].name}". '
        f"Drop it, or write `{field}: {serving[0].name}` in the manifest."
    )
