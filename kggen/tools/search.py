"""`search_nodes`: for each label, a statement for each way to reach and order its nodes."""

from collections.abc import Iterator

from kggen.manifest.graph import Label
from kggen.runtime.tools import search
from kggen.runtime.tools.access import EXTREMES
from kggen.runtime.tools.filters import is_ordered
from kggen.tools import shapes
from kggen.tools.cypher_text import render
from kggen.tools.tool import NODES, Context, Recipe, Statement, Tool

_DIRECTIONS = {"ascending": "ASC", "descending": "DESC"}


def search_nodes(context: Context) -> Tool:
    labels = context.graph.labels.values()
    return Tool(
        name="search_nodes",
        description=(
            "Find nodes of one label. All filters must hold. `contains` ignores case, "
            "and on a list tests membership; `in` takes a list."
        ),
        arguments=shapes.arguments(
            {"label": shapes.label_name(context.graph)},
            filters=shapes.FILTERS,
            order_by=shapes.described(shapes.TEXT, 'A property, or "property DESC".'),
            **page_arguments(context),
        ),
        plan=search.search_nodes,
        rows_are_nodes=True,
        statements=lambda: (each for label in labels for each in _statements(label)),
    )


def page_arguments(context: Context) -> dict[str, shapes.Shape]:
    limits = context.limits
    sizes = f"Default {limits.default_rows}, at most {limits.max_rows}."
    return {"limit": shapes.described(shapes.LIMIT, sizes), "offset": shapes.OFFSET}


def scan(label: Label) -> Statement:
    return Statement(
        "nodes", label.name, "search by scan", render("search", "by_scan", label, True)
    )


def _statements(label: Label) -> Iterator[Statement]:
    def statement(name: str, macro: str, *arguments: str) -> Statement:
        cypher = render("search", macro, label, *arguments)
        return Statement("nodes", label.name, f"search {name}", cypher)

    if len(label.key) > 1:
        yield statement("by key", "by_key")
    for name in label.indexed:
        type_name = label.visible[name].type
        yield statement(f"by values of {name}", "by_values", name)
        yield statement(f"by ascending values of {name}", "by_values", name, "ASC")
        if type_name in EXTREMES:
            yield statement(f"by range of {name}", "by_range", name)
            for word, keyword in _DIRECTIONS.items():
                yield statement(f"by {word} range of {name}", "by_range", name, keyword)
        if is_ordered(type_name):
            for word, keyword in _DIRECTIONS.items():
                yield statement(f"in {word} order of {name}", "in_order", name, keyword)
    yield statement("by scan, in any order", "by_scan")
    yield scan(label)


RECIPES = (Recipe(search_nodes, "read", NODES),)
