"""What differs between two compiled manifests, for callers and for the database."""

import json
from collections.abc import Collection, Iterator

from kggen.compare.fact_changes import fact_changes
from kggen.compare.shape_changes import (
    Change,
    argument_changes,
    column_changes,
    rule_changes,
)
from kggen.compiler import Compilation
from kggen.cypher.lexer import quote_name
from kggen.manifest.graph import Graph, Label, RelationshipType
from kggen.manifest.model import Property
from kggen.runtime.catalog import Limits
from kggen.runtime.errors import listed
from kggen.runtime.indexes import Index
from kggen.tools import shapes
from kggen.tools.tool import Tool

# A call or a result that was within one of these is refused once it is lowered.
_HARD_LIMITS = ("max_rows", "max_depth", "max_items")
_CREATORS = {
    "label": {"create_node", "bulk_create_nodes"},
    "relationship": {"create_relationship", "bulk_create_relationships"},
}


def caller_changes(old: Compilation, new: Compilation) -> list[Change]:
    before, after = ({tool.name: tool for tool in c.tools} for c in (old, new))
    changes = list(_membership(before, after, "tool"))
    for name in (name for name in before if name in after):
        changes += _tool_changes(before[name], after[name], old.limits, new.limits)
    changes += _membership(old.toolsets, new.toolsets, "toolset")
    for name in (name for name in old.toolsets if name in new.toolsets):
        noun = f"toolset {name}: tool"
        changes += _membership(old.toolsets[name], new.toolsets[name], noun)
    changes += _limit_changes(old.limits, new.limits, "limit ")
    changes += fact_changes(old, new)
    in_schema = list(_schema_changes(old.graph, new.graph, set(before) & set(after)))
    if not any(map(_shows_schema, old.tools)):
        in_schema = [change._replace(kind="changed") for change in in_schema]
    return list(dict.fromkeys(changes + in_schema))


def _shows_schema(tool: Tool) -> bool:
    """Generated tools do, and hand-written ones that return whole nodes or the like."""
    is_handwritten = tool.cypher is not None
    return (
        not is_handwritten
        or tool.row is None
        or '"object"' in json.dumps(tool.row.get("properties"))
    )


def _membership(
    before: Collection[str], after: Collection[str], noun: str
) -> Iterator[Change]:
    for name in before:
        if name not in after:
            yield Change("breaking", f"{noun} {name}", "is gone")
    for name in after:
        if name not in before:
            yield Change("new", f"{noun} {name}", "is new")


def _tool_changes(
    old: Tool, new: Tool, old_limits: Limits, new_limits: Limits
) -> Iterator[Change]:
    subject = f"tool {old.name}"
    yield from argument_changes(old.arguments, new.arguments, f"{subject}: argument ")
    if old.row and new.row:
        yield from column_changes(old.row, new.row, f"{subject}: column ")
    elif old.row:
        yield Change("breaking", subject, "no longer has known columns")
    for name in (name for name in new.bound if name not in old.bound):
        yield Change("breaking", subject, f"now needs the host to bind {name}")
    if old.writes != new.writes:
        message = "now writes" if new.writes else "no longer writes"
        yield Change("breaking", subject, message)
    if old.limits or new.limits:
        limits = (old.limits or old_limits, new.limits or new_limits)
        yield from _limit_changes(*limits, f"{subject}: limit ")
    if (old.cypher or "").split() != (new.cypher or "").split():
        yield Change("changed", subject, "has another statement")
    if new.cypher and old.description != new.description:
        yield Change("changed", subject, "has another description")


def _limit_changes(old: Limits, new: Limits, prefix: str) -> Iterator[Change]:
    for name, before, after in zip(Limits._fields, old, new, strict=True):
        if before != after:
            breaks = name in _HARD_LIMITS and after < before
            message = f"was {before} and is now {after}"
            yield Change("breaking" if breaks else "changed", prefix + name, message)


def _schema_changes(old: Graph, new: Graph, tools: set[str]) -> Iterator[Change]:
    yield from _membership(old.labels, new.labels, "label")
    for name, label in old.labels.items():
        if later := new.labels.get(name):
            yield from _label_changes(label, later)
            yield from _property_changes("label", label, later, tools)
    yield from _membership(old.relationships, new.relationships, "relationship")
    for name, link in old.relationships.items():
        if now := new.relationships.get(name):
            yield from _pair_changes(link, now, new)
            yield from _property_changes("relationship", link, now, tools)


def _label_changes(old: Label, new: Label) -> Iterator[Change]:
    subject = f"label {old.name}"
    if lost := [name for name in old.lineage if name not in new.lineage]:
        yield Change("breaking", subject, f"no longer extends {listed(lost)}")
    if gained := [name for name in new.lineage if name not in old.lineage]:
        message = f"now extends {listed(gained)}, which stored nodes must also carry"
        yield Change("changed", subject, message)
    if set(old.key) != set(new.key):
        before, after = (listed(label.key) or "_id" for label in (old, new))
        message = f"was identified by {before} and is now by {after}"
        yield Change("breaking", subject, message)


def _pair_changes(
    old: RelationshipType, new: RelationshipType, graph: Graph
) -> Iterator[Change]:
    subject = f"relationship {old.name}"
    for source, target in old.pairs:
        if source not in graph.labels or target not in graph.labels:
            continue  # The label's going has been told.
        sources, targets = graph.labels[source].lineage, graph.labels[target].lineage
        if not any(a in sources and b in targets for a, b in new.pairs):
            yield Change("breaking", subject, f"no longer joins {source} to {target}")
    for source, target in (pair for pair in new.pairs if pair not in old.pairs):
        yield Change("new", subject, f"also joins {source} to {target}")


def _property_changes(
    noun: str,
    old: Label | RelationshipType,
    new: Label | RelationshipType,
    tools: set[str],
) -> Iterator[Change]:
    before, after = (
        {name: p for name, p in owner.properties.items() if not p.hidden}
        for owner in (old, new)
    )
    is_created = bool(tools & _CREATORS[noun])
    for name in before | after:
        subject = f"property {old.name}.{name}"
        was, now = before.get(name), after.get(name)
        if now is None:
            message = "is now hidden" if name in new.properties else "is gone"
            yield Change("breaking", subject, message)
            continue
        if _must_be_given(now) and not (was and _must_be_given(was)):
            message = "is now required" if was else "is new and required"
            yield Change("breaking" if is_created else "changed", subject, message)
        elif was is None:
            yield Change("new", subject, "is new")
        if was:
            yield from _declaration_changes(was, now, subject)


def _must_be_given(declared: Property) -> bool:
    return declared.required and declared.default is None


def _declaration_changes(
    old: Property, new: Property, subject: str
) -> Iterator[Change]:
    if old.type != new.type:
        yield Change("breaking", subject, f"was {old.type} and is now {new.type}")
        return
    if old.dimensions != new.dimensions:
        message = f"had {old.dimensions} dimensions and now has {new.dimensions}"
        yield Change("breaking", subject, message)
    if old.required and not new.required:
        yield Change("breaking", subject, "may now be null")
    if bool(old.fulltext) != bool(new.fulltext):
        if new.fulltext:
            yield Change("new", subject, "is now searched as text")
        else:
            yield Change("breaking", subject, "is no longer searched as text")
    if new.unique and not old.unique:
        yield Change("changed", subject, "is now unique")
    if old.default != new.default:
        yield Change("changed", subject, "has another default")
    before, after = (shapes.constrained(shapes.of_type(p.type), p) for p in (old, new))
    yield from rule_changes(before, after, subject)
    if "items" in before:
        yield from rule_changes(before["items"], after["items"], subject)


def database_changes(old: Compilation, new: Compilation) -> tuple[list[str], list[str]]:
    """The statements that the database needs, and what it no longer needs to have."""
    before = {_identity(index): index for index in old.indexes}
    after = {_identity(index): index for index in new.indexes}
    added = [index for key, index in after.items() if key not in before]
    removed = [index for key, index in before.items() if key not in after]
    statements, unneeded = [], []
    for index in removed:
        names = ", ".join(n for n in index.properties if not n.startswith("_kggen"))
        about = f"{index.kind} on {index.owner}({names})"
        about += f", named {index.name}" if index.name else ""
        is_in_the_way = any(_collide(index, other) for other in added)
        if is_in_the_way and index.name:
            statements.append(f"DROP INDEX {quote_name(index.name)} IF EXISTS")
        else:
            unneeded.append(about + "; drop it first" * is_in_the_way)
    return statements + [index.cypher for index in added], unneeded


def _identity(index: Index) -> object:
    """A search index's name and settings matter; any other is known by what it covers."""
    return index.cypher if index.name else index.signature


def _collide(old: Index, new: Index) -> bool:
    """Neo4j refuses a second index of a name or kind, and a constraint over an index."""
    if old.name and old.name == new.name:
        return True
    kinds = {old.kind, new.kind}
    is_alike = len(kinds) == 1 or kinds == {"unique", "range"}
    return is_alike and old.signature[1:] == new.signature[1:]
