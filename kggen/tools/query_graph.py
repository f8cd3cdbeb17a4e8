"""`query_graph`: the pieces that its statements are joined from."""

import json
from collections.abc import Iterator

from kggen.manifest.graph import Graph, Label
from kggen.runtime.tools import query_pattern
from kggen.runtime.tools.access import EXTREMES
from kggen.runtime.tools.filters import OPERATORS
from kggen.runtime.tools.query_graph import QueryGraph
from kggen.runtime.tools.query_match import SIGNS
from kggen.runtime.tools.query_rows import NAMES, SORTED, VALUES
from kggen.tools import shapes, validity
from kggen.tools.cypher_text import render, types
from kggen.tools.query_example import example
from kggen.tools.search import page_arguments
from kggen.tools.tool import NODES, OWN_STATEMENTS, Context, Recipe, Statement, Tool

_NODES, _RELATIONSHIPS = query_pattern.NODES, query_pattern.RELATIONSHIPS
_DIRECTIONS = ("in", "out", "both")
_MOST_SELECTIONS = 20

_DESCRIPTION = (
    "Answer a question about connected nodes, or count and total, in one call. "
    "The first node is n0; step k adds the node nk and the relationship rk. "
    "Rows are distinct, and the other selections group the measure."
)
_ADVICE = (
    "Use query_graph to filter by a related node, follow a chain, count or total. "
    "Selecting n1 groups by node, and n1.PROPERTY by value. For nodes that lack a "
    "relationship, make its step optional, select its count, and give having "
    '[{"op": "eq", "value": 0}].'
)


def query_graph(context: Context) -> Tool:
    graph = context.graph
    steps = {"steps": _steps(graph)} if graph.relationships else {}
    test = shapes.record(
        {
            "op": shapes.one_of(OPERATORS[: OPERATORS.index("contains")]),
            "value": shapes.VALUE,
        },
        title="Having",
    )
    select = shapes.array(shapes.TEXT, minItems=1, maxItems=_MOST_SELECTIONS)
    about, call = example(graph)
    advice = _ADVICE if graph.relationships else "Use query_graph to count or total."
    properties = {
        "label": shapes.label_name(graph),
        "filters": shapes.FILTERS,
        **steps,
        "select": shapes.described(
            select,
            "Such as n1, n1.name, r1.since, and at most one measure: "
            "count(n1), or count, sum, avg, min or max of a property.",
        ),
        "having": shapes.padded(
            shapes.described(shapes.array(test), "Tests of the measure.")
        ),
        "order_by": shapes.padded(
            shapes.described(shapes.TEXT, 'Such as "count(n1) DESC, n0.name".')
        ),
        **validity.as_of_argument(context),
        **page_arguments(context),
    }
    return Tool(
        name="query_graph",
        description=_DESCRIPTION,
        arguments=shapes.record(properties, properties.keys() - {"label", "select"}),
        plan=QueryGraph(OWN_STATEMENTS, tuple(validity.dated_types(context))),
        statements=lambda: _pieces(context),
        guidance=f"{advice} {about}:\n{json.dumps(call, ensure_ascii=False)}",
    )


def _steps(graph: Graph) -> shapes.Shape:
    def node(description: str) -> shapes.Shape:
        return shapes.padded(shapes.described(shapes.TEXT, description))

    properties = {
        "from": node("An earlier node, such as n0. Default: the last."),
        "relationship": shapes.relationship_name(graph),
        "label": shapes.label_name(graph),
        "direction": shapes.described(
            shapes.one_of(_DIRECTIONS), "Needed if the schema allows both."
        ),
        "filters": shapes.FILTERS,
        "relationship_filters": shapes.FILTERS,
        "optional": shapes.padded(shapes.BOOLEAN),
        "same_as": node("An earlier node that this step must lead back to."),
    }
    optional = properties.keys() - {"relationship", "label"}
    step = shapes.record(properties, optional, title="Step")
    return shapes.padded(shapes.array(step, maxItems=len(_RELATIONSHIPS)))


def _pieces(context: Context) -> Iterator[Statement]:
    graph = context.graph
    for label in graph.labels.values():
        for name, cypher in _label_pieces(label):
            yield Statement("nodes", label.name, f"pattern {name}", cypher)
    for name in graph.relationships:
        for direction in _DIRECTIONS:
            cypher = render("query_graph", "arrow", _RELATIONSHIPS, name, direction)
            yield Statement("relationships", name, f"pattern {direction}", cypher)
    used = {
        type_name
        for owners in (graph.labels, graph.relationships)
        for owner in owners.values()
        for type_name in types(owner)
    }
    names = (_NODES, _RELATIONSHIPS, NAMES, VALUES, SORTED, SIGNS, sorted(used))
    for piece in f"\n{render('query_graph', 'shared', *names)}".split("\n= ")[1:]:
        name, _, cypher = piece.partition("\n")
        yield Statement("tools", "query_graph", name, cypher)
    for name in _RELATIONSHIPS:
        if cypher := validity.holds(context, name, is_dated=True):
            yield Statement("tools", "query_graph", f"validity of {name}", cypher)


def _label_pieces(label: Label) -> Iterator[tuple[str, str]]:
    yield "node", render("query_graph", "node", _NODES, label)
    yield "identity", render("query_graph", "identity", _NODES, label)
    if len(label.key) > 1:
        yield "node by key", render("query_graph", "node_by_key", _NODES, label)
    for name in label.indexed:
        yield f"by values of {name}", render("query_graph", "by_values", _NODES, name)
        if label.visible[name].type in EXTREMES:
            yield f"by range of {name}", render("query_graph", "by_range", _NODES, name)


RECIPES = (Recipe(query_graph, "read", NODES),)
