"""`graph_overview`: the manifest's schema or, if it has none, what the graph holds."""

from collections import Counter
from dataclasses import dataclass
from itertools import product
from typing import Any

from ..catalog import Call
from ..errors import ToolError, choose
from ..plan import Plan, Query
from ..results import Answer
from .graph_schema import TextAnswer, load_schema
from .schema_text import Schema, as_text, part_of

_NODES = "MATCH (n) RETURN labels(n) AS labels, count(*) AS count"
_CONNECTIONS = """\
MATCH (a)-[r]->(b)
RETURN labels(a) AS sources, type(r) AS kind, labels(b) AS targets, count(*) AS count"""
_NODE_PROPERTIES = """\
CALL db.schema.nodeTypeProperties() YIELD nodeLabels, propertyName, propertyTypes
RETURN nodeLabels, propertyName, propertyTypes"""
_RELATIONSHIP_PROPERTIES = """\
CALL db.schema.relTypeProperties() YIELD relType, propertyName, propertyTypes
RETURN relType, propertyName, propertyTypes"""
# KGLite gives every node these two, and may not list them as properties.
_IDENTITIES = """\
MATCH (n) RETURN labels(n) AS labels, min(n.id) AS id, min(n.title) AS title"""
_LABELS = "CALL db.labels() YIELD label RETURN label"
_TYPES = "CALL db.relationshipTypes() YIELD relationshipType RETURN relationshipType"

_TYPE_NAMES = {
    "long": "integer",
    "int": "integer",
    "double": "float",
    "str": "string",
    "zoneddatetime": "datetime",
    "localdatetime": "local_datetime",
    "zonedtime": "time",
    "localtime": "local_time",
}
_KGLITE_TYPES = {"DateTime": "Date", "Timestamp": "LocalDateTime"}
_TOO_LONG = "\nThe rest does not fit. Call again with `types`, or with fewer."


@dataclass(frozen=True)
class Overview:
    prefix: str = ""
    is_declared: bool = False

    def __call__(self, call: Call, arguments: Any) -> Plan[Answer]:
        if self.is_declared:
            schema, note = load_schema(call.catalog.package), ""
        else:
            schema, note = yield from _live_schema(call.embedded)
        labels = [
            choose(name, schema["nodes"], "types", "a label")
            for name in arguments.types or ()
        ]
        body = as_text(part_of(schema, labels) if labels else schema)
        if not schema["nodes"]:
            body = "The graph has no labelled nodes."
        opening = f"{self.prefix}\n\n" if self.prefix and not labels else ""
        room = call.limits.max_bytes - len(f"{opening}\n{note}{_TOO_LONG}".encode())
        if not call.typed and len(body.encode()) > room:
            body = body if labels else f"Labels: {', '.join(schema['nodes'])}"
            body = body.encode()[: max(room, 0)].decode(errors="ignore") + _TOO_LONG
        if call.bare:
            yield Query("RETURN $overview AS overview", {"overview": opening + body})
        return TextAnswer(["overview"], [[opening + body]], note=note)


def _live_schema(embedded: bool) -> Plan[tuple[Schema, str]]:
    """The names come at once. The rest takes scans, which a large graph may not allow."""
    labels, types = (yield from _rows(_LABELS)), (yield from _rows(_TYPES))
    nodes: Schema = {name: {"properties": {}} for (name,) in sorted(labels)}
    relationships: Schema = {
        name: {"properties": {}, "pairs": []} for (name,) in sorted(types)
    }
    schema = {"nodes": nodes, "relationships": relationships}
    try:
        yield from _add_properties(nodes, relationships, embedded)
        yield from _add_counts(nodes, relationships)
    except ToolError as error:
        if error.code == "unavailable":
            raise
        return schema, f"Some details are missing ({error.code})."
    # An engine may remember a name that nothing has any more.
    return {
        section: {name: o for name, o in owners.items() if "description" in o}
        for section, owners in schema.items()
    }, ""


def _add_properties(nodes: Schema, relationships: Schema, embedded: bool) -> Plan[None]:
    def add(owner: Schema | None, name: str | None, types: list[str] | None) -> None:
        if owner is None or name is None:
            return
        found = {_type_name(spelling, embedded) for spelling in types or ["any"]}
        if known := owner["properties"].get(name):
            found.update(known["type"].split("|"))
        owner["properties"][name] = {"type": "|".join(sorted(found))}

    for labels, name, types in (yield from _rows(_NODE_PROPERTIES)):
        for label in labels:
            add(nodes.get(label), name, types)
    for quoted, name, types in (yield from _rows(_RELATIONSHIP_PROPERTIES)):
        kind = quoted[2:-1]
        owner = relationships.get(kind) or relationships.get(kind.replace("``", "`"))
        add(owner, name, types)
    for labels, *values in (yield from _rows(_IDENTITIES)) if embedded else ():
        for label, (name, value) in product(
            labels, zip(("id", "title"), values, strict=True)
        ):
            if value is not None:
                add(nodes.get(label), name, [type(value).__name__])
    for owner in (*nodes.values(), *relationships.values()):
        owner["properties"] = dict(sorted(owner["properties"].items()))


def _type_name(spelling: str, embedded: bool) -> str:
    """From Neo4j's LongArray, its later LIST<INTEGER NOT NULL>, or KGLite's Long."""
    if embedded:
        spelling = _KGLITE_TYPES.get(spelling, spelling)
    name = spelling.lower().replace(" not null", "").replace(" ", "")
    if name.endswith("array"):
        return f"list<{_type_name(name.removesuffix('array'), embedded)}>"
    return _TYPE_NAMES.get(name, name)


def _add_counts(nodes: Schema, relationships: Schema) -> Plan[None]:
    counts: Counter[str] = Counter()
    for labels, count in (yield from _rows(_NODES)):
        counts.update(dict.fromkeys(labels, count))
    for label in counts.keys() & nodes.keys():
        nodes[label]["description"] = f"{counts[label]} node(s)"
    counts.clear()
    pairs: set[tuple[str, str, str]] = set()
    for sources, kind, targets, count in (yield from _rows(_CONNECTIONS)):
        counts[kind] += count
        pairs.update(product([kind], sources or ["()"], targets or ["()"]))
    for kind, *pair in sorted(pairs):
        if kind in relationships:
            relationships[kind]["pairs"].append(pair)
            relationships[kind]["description"] = f"{counts[kind]} relationship(s)"


def _rows(cypher: str) -> Plan[list[list[Any]]]:
    table = yield Query(cypher, {}, standalone=False)
    rows: list[list[Any]] = table.rows
    return rows
