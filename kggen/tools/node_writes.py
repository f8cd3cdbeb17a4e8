"""The tools that create, update and delete nodes."""

from collections.abc import Callable, Iterator
from typing import Any

from kggen.manifest.graph import Graph, Label, Unique
from kggen.runtime.tools import node_deletes, node_writes
from kggen.runtime.tools.current_vectors import Embedding, WithVectors
from kggen.tools import shapes
from kggen.tools.cypher_text import render
from kggen.tools.embeddings import on_create, on_update
from kggen.tools.matching import MATCH, for_each_label
from kggen.tools.tool import NODES, Context, Recipe, Statement, Tool


def create_node(context: Context) -> Tool:
    graph = context.graph
    return Tool(
        name="create_node",
        description="Create one node. A key that already exists is an error.",
        arguments=shapes.arguments(
            {"label": shapes.label_name(graph), "properties": shapes.PROPERTIES}
        ),
        plan=_with_vectors(node_writes.create_node, graph, on_create),
        rows_are_nodes=True,
        writes=True,
        idempotent=False,
        statements=lambda: _creations(graph, "one"),
    )


def bulk_create_nodes(context: Context) -> Tool:
    graph = context.graph
    items = shapes.array(
        shapes.PROPERTIES, minItems=1, maxItems=context.limits.max_items
    )
    return Tool(
        name="bulk_create_nodes",
        description="Create many nodes of one label: all of them, or none.",
        arguments=shapes.arguments({"label": shapes.label_name(graph), "items": items}),
        plan=_with_vectors(node_writes.bulk_create_nodes, graph, on_create),
        row=shapes.record({"created": shapes.INTEGER}),
        writes=True,
        idempotent=False,
        statements=lambda: _creations(graph, "many"),
    )


def update_node(context: Context) -> Tool:
    graph = context.graph

    def write(label: Label, by_key: bool) -> str:
        family = [label, *(graph.labels[name] for name in label.descendants)]
        guarded, vectors = _guarded(graph, label, family), on_update(graph, label)
        return render("node_writes", "update", label, by_key, guarded, vectors)

    return Tool(
        name="update_node",
        description="Set properties of one node, and erase the ones named in `remove`.",
        arguments=shapes.arguments(
            {
                "label": shapes.label_name(graph),
                "match_properties": MATCH,
                "properties": shapes.PROPERTIES,
            },
            remove=shapes.padded(shapes.array(shapes.TEXT)),
        ),
        plan=_with_vectors(node_writes.update_node, graph, on_update),
        rows_are_nodes=True,
        writes=True,
        destructive=True,
        statements=lambda: for_each_label(graph, "update", write),
    )


def delete_node(context: Context) -> Tool:
    graph = context.graph

    def write(label: Label, by_key: bool) -> str:
        return render("node_writes", "delete", label, by_key, graph.hops[label.name])

    return Tool(
        name="delete_node",
        description="Delete one node. With `detach`, delete its relationships too.",
        arguments=shapes.arguments(
            {"label": shapes.label_name(graph), "match_properties": MATCH},
            detach=shapes.BOOLEAN,
        ),
        plan=node_deletes.delete_node,
        row=shapes.record(
            {"deleted": shapes.INTEGER, "relationships_deleted": shapes.INTEGER}
        ),
        writes=True,
        destructive=True,
        statements=lambda: for_each_label(graph, "delete", write),
    )


def _with_vectors(
    plan: Any, graph: Graph, affected: Callable[[Graph, Label], tuple[Embedding, ...]]
) -> Any:
    labels = graph.labels.items()
    found = {name: some for name, label in labels if (some := affected(graph, label))}
    return WithVectors(plan, found) if found else plan


def _creations(graph: Graph, count: str) -> Iterator[Statement]:
    for label in graph.labels.values():
        guarded = _guarded(graph, label, [label])
        cypher = render("node_writes", f"create_{count}", label, guarded)
        yield Statement("nodes", label.name, f"create {count}", cypher)


def _guarded(
    graph: Graph, label: Label, family: list[Label]
) -> list[tuple[Unique, Label]]:
    """The constraints that a write through `label` could break, with their labels."""
    uniques = dict.fromkeys(unique for member in family for unique in member.uniques)
    return [
        (unique, graph.labels[unique.label])
        for unique in uniques
        if any(name in label.visible for name in unique.properties)
    ]


RECIPES = (
    Recipe(create_node, "write", NODES),
    Recipe(update_node, "write", NODES),
    Recipe(bulk_create_nodes, "write", NODES),
    Recipe(delete_node, "delete", NODES),
)
