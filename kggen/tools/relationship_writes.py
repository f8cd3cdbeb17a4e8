"""The tools that create and delete relationships."""

from collections.abc import Iterator

from kggen.manifest.graph import Graph
from kggen.runtime.tools import relationship_writes
from kggen.tools import shapes
from kggen.tools.cypher_text import render
from kggen.tools.matching import MATCH, routes
from kggen.tools.search import scan
from kggen.tools.tool import RELATIONSHIPS, Context, Recipe, Statement, Tool

_ENDS = {"source_match": MATCH, "target_match": shapes.PROPERTIES}
_PROPERTIES = shapes.padded(shapes.PROPERTIES)
_CREATED = shapes.record({"created": shapes.INTEGER, "already_there": shapes.INTEGER})


def create_relationship(context: Context) -> Tool:
    graph = context.graph
    return Tool(
        name="create_relationship",
        description="Connect two nodes, unless an identical relationship already does.",
        arguments=_arguments(graph, _ENDS, properties=_PROPERTIES),
        plan=relationship_writes.create_relationship,
        row=_CREATED,
        writes=True,
        statements=lambda: _statements(graph, "create"),
    )


def bulk_create_relationships(context: Context) -> Tool:
    graph = context.graph
    item = shapes.record(_ENDS | {"properties": _PROPERTIES}, ["properties"], "Item")
    items = shapes.array(item, minItems=1, maxItems=context.limits.max_items)
    return Tool(
        name="bulk_create_relationships",
        description="Create many relationships of one type: all of them, or none.",
        arguments=_arguments(graph, {"items": items}),
        plan=relationship_writes.bulk_create_relationships,
        row=_CREATED,
        writes=True,
        statements=lambda: _statements(graph, "create"),
    )


def delete_relationship(context: Context) -> Tool:
    graph = context.graph
    return Tool(
        name="delete_relationship",
        description="Delete exactly one relationship. `properties` picks among several.",
        arguments=_arguments(graph, _ENDS, properties=_PROPERTIES),
        plan=relationship_writes.delete_relationship,
        row=shapes.record({"deleted": shapes.INTEGER}),
        writes=True,
        destructive=True,
        statements=lambda: _statements(graph, "delete"),
    )


def _arguments(
    graph: Graph, required: dict[str, shapes.Shape], **optional: shapes.Shape
) -> shapes.Shape:
    label = shapes.label_name(graph)
    if all(len(r.pairs) == 1 for r in graph.relationships.values()):
        label |= {"x-unlisted": True}
    return shapes.arguments(
        {"rel_type": shapes.relationship_name(graph), **required},
        **optional,
        source_label=shapes.described(
            label, "Only where the type joins several labels."
        ),
        target_label=label,
    )


def _statements(graph: Graph, verb: str) -> Iterator[Statement]:
    for relationship in graph.relationships.values():
        for pair in relationship.pairs:
            source, target = (graph.labels[name] for name in pair)
            yield from map(scan, graph.most_specific_first(list(pair)))
            for route, by_key in routes(source, target).items():
                cypher = render(
                    "relationship_writes", verb, relationship, source, target, by_key
                )
                name = f"{verb} {route}, {source.name} to {target.name}"
                yield Statement("relationships", relationship.name, name, cypher)


RECIPES = (
    Recipe(create_relationship, "write", RELATIONSHIPS),
    Recipe(bulk_create_relationships, "write", RELATIONSHIPS),
    Recipe(delete_relationship, "delete", RELATIONSHIPS),
)
