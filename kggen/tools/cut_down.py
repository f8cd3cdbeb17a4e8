"""A hand-written statement that itself leaves out what the manifest withholds.

On a bare driver no code of the package sees the rows, so nothing else could.
"""

from kggen.cypher import tree
from kggen.cypher.analysis import analyze
from kggen.cypher.lexer import quote_name
from kggen.cypher.parser import parse
from kggen.cypher.schema import Schema
from kggen.cypher.types import Type
from kggen.manifest.graph import Graph, Label, RelationshipType
from kggen.tools import cypher_text


def cut_down(cypher: str, schema: Schema | None, graph: Graph) -> str:
    """The same text if it returns nothing withheld; "" if it cannot be a subquery."""
    columns = analyze(cypher, schema).columns or ()
    names = [quote_name(column.name) for column in columns]
    deleted = _deleted(cypher) if columns else set()
    values = [
        name if cypher[c.start : c.end] in deleted else _visible(name, c.type, graph)
        for name, c in zip(names, columns, strict=True)
    ]
    if values == names:
        return cypher
    for column in sorted(columns, key=lambda column: -column.end):
        if not column.aliased:
            alias = f" AS {quote_name(column.name)}"
            cypher = cypher[: column.end] + alias + cypher[column.end :]
    aliased = analyze(cypher, schema)
    if not aliased.nestable or "invalid-clause" in {p.code for p in aliased.errors}:
        return ""
    items = (v if v == n else f"{v} AS {n}" for v, n in zip(values, names, strict=True))
    return f"CALL () {{\n{cypher}\n}}\nRETURN " + ",\n".join(items)


def _deleted(cypher: str) -> set[str]:
    """What it deletes comes back empty, and reading a property of that is an error."""
    return {
        cypher[target.start : target.end]
        for node in parse(cypher).walk()
        if isinstance(node, tree.Delete)
        for target in node.targets
    }


def _visible(value: str, held: Type, graph: Graph, depth: int = 0) -> str:
    """An expression for `value`, which is `value` itself if nothing is withheld."""
    if held.kind == "list" and held.element:
        item = f"_item{depth}"
        each = _visible(item, held.element, graph, depth + 1)
        return value if each == item else f"[{item} IN {value} | {each}]"
    shown = None
    if held.kind == "map":
        fields = {quote_name(name): field for name, field in held.fields}
        parts = {
            n: _visible(f"{value}.{n}", f, graph, depth) for n, f in fields.items()
        }
        if any(part != f"{value}.{name}" for name, part in parts.items()):
            shown = "{" + ", ".join(f"{n}: {part}" for n, part in parts.items()) + "}"
    elif held.kind == "node" and _withhold(labels := _labels(held, graph)):
        shown = cypher_text.node_properties(labels, value)
    elif held.kind == "relationship" and _withhold(types := _types(held, graph)):
        shown = cypher_text.relationship_properties(types, value)
    elif held.kind == "path":
        labels, types = _labels(held, graph), _types(held, graph)
        if _withhold(labels) or _withhold(types):
            shown = cypher_text.render("whole_path", "whole_path", value, labels, types)
    if shown and held.nullable:
        return f"CASE WHEN {value} IS NOT NULL THEN {shown} END"
    return shown or value


def _labels(held: Type, graph: Graph) -> list[Label]:
    named = [name for name in sorted(held.names) if name in graph.labels]
    return graph.most_specific_first(named if held.names else list(graph.labels))


def _types(held: Type, graph: Graph) -> list[RelationshipType]:
    types = graph.relationships.values()
    return [each for each in types if not held.names or each.name in held.names]


def _withhold(owners: list[Label] | list[RelationshipType]) -> bool:
    return any(len(owner.visible) < len(owner.properties) for owner in owners)
