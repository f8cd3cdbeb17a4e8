"""`find_neighbors` and `find_path`."""

from collections.abc import Iterator

from kggen.manifest.graph import Label
from kggen.runtime.tools import dated_traversal, neighbors, paths
from kggen.tools import shapes
from kggen.tools.cypher_text import render
from kggen.tools.matching import MATCH, for_each_label, routes
from kggen.tools.search import page_arguments
from kggen.tools.tool import (
    OWN_STATEMENTS,
    RELATIONSHIPS,
    Context,
    Recipe,
    Statement,
    Tool,
)
from kggen.tools.validity import as_of_argument, dated_types, holds


def find_neighbors(context: Context) -> Tool:
    graph, as_of = context.graph, as_of_argument(context)
    dated = set(dated_types(context))

    def is_dated(label: Label) -> bool:
        return any(hop.relationship.name in dated for hop in graph.hops[label.name])

    def write(label: Label, by_key: bool) -> str:
        hops = graph.hops[label.name]
        far = graph.most_specific_first([far for hop in hops for _, far in hop.ends])
        types = {hop.relationship.name: hop.relationship for hop in hops}.values()
        test = holds(context, "r") if is_dated(label) else ""
        return render("neighbors", "neighbors", label, by_key, hops, far, types, test)

    def statements() -> Iterator[Statement]:
        yield from for_each_label(graph, "neighbors", write)
        for label in filter(is_dated, graph.labels.values()):
            hops = [h for h in graph.hops[label.name] if h.relationship.name in dated]
            test = holds(context, "r", is_dated=True)
            for route, by_key in routes(label).items():
                cypher = render("neighbors", "left_out", label, by_key, hops, test)
                yield Statement("nodes", label.name, f"facts left out {route}", cypher)

    return Tool(
        name="find_neighbors",
        description="List one node's relationships and the nodes at their other ends.",
        arguments=shapes.arguments(
            {"label": shapes.label_name(graph), "match_properties": MATCH},
            relationship_type=shapes.relationship_name(graph),
            direction=shapes.one_of(["in", "out", "both"]),
            **as_of,
            **page_arguments(context),
        ),
        plan=dated_traversal.neighbors_as_of if as_of else neighbors.find_neighbors,
        row=shapes.record(
            {
                "type": shapes.TEXT,
                "direction": shapes.one_of(["in", "out"]),
                "properties": shapes.MAP,
                "label": shapes.TEXT,
                "node": shapes.MAP,
            }
        ),
        statements=statements,
    )


def find_path(context: Context) -> Tool:
    label, as_of = shapes.label_name(context.graph), as_of_argument(context)
    search = paths.FindPath(OWN_STATEMENTS)
    return Tool(
        name="find_path",
        description="Find a shortest path between two nodes, ignoring direction.",
        arguments=shapes.arguments(
            {
                "source_label": label,
                "source_properties": MATCH,
                "target_label": label,
                "target_properties": shapes.PROPERTIES,
            },
            max_depth=shapes.LIMIT | {"maximum": context.limits.max_depth},
            **as_of,
        ),
        plan=dated_traversal.PathAsOf(search) if as_of else search,
        row=shapes.record(
            {
                "length": shapes.INTEGER,
                "nodes": shapes.array(shapes.MAP),
                "relationships": shapes.array(shapes.MAP),
            }
        ),
        statements=lambda: _path_pieces(context),
    )


def _path_pieces(context: Context) -> Iterator[Statement]:
    graph = context.graph
    yield from for_each_label(
        graph,
        "locate",
        lambda label, by_key: render("path", "locate_end", label, by_key),
    )
    labels = graph.most_specific_first(list(graph.labels))
    test = holds(context, "r")
    search = "path", "shortest_path", graph, context.limits.max_depth, test
    pieces = {
        "before the source": render("path", "before_source"),
        "before the target": render("path", "before_target"),
        "guard": render("path", "guard"),
        "shortest path": render(*search, True),
        "shortest path through any labels": render(*search, False),
        "whole path": render("path", "whole_path"),
        "visible properties": render(
            "path", "visible_properties", labels, graph.relationships.values()
        ),
        "ids of the ends": render("path", "ids_of_ends"),
        "one hop": render("path", "one_hop", graph, test),
        "steps of a path": render("path", "steps_of_path"),
    }
    for name, cypher in pieces.items():
        yield Statement("tools", "find_path", name, cypher)


RECIPES = (
    Recipe(find_neighbors, "read", RELATIONSHIPS),
    Recipe(find_path, "read", RELATIONSHIPS),
)
