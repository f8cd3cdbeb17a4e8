"""What the tools that pick out one node share."""

from collections.abc import Callable, Iterator

from kggen.manifest.graph import Graph, Label
from kggen.tools import shapes
from kggen.tools.search import scan
from kggen.tools.tool import Statement

MATCH = shapes.described(shapes.PROPERTIES, "Picks exactly one node; best by its key.")


def routes(*labels: Label) -> dict[str, bool]:
    """The name of each variant of a statement, and whether it is the one for keys."""
    by_key = {"by key": True} if all(label.key for label in labels) else {}
    return by_key | {"by any properties": False}


def for_each_label(
    graph: Graph, verb: str, write: Callable[[Label, bool], str]
) -> Iterator[Statement]:
    for label in graph.labels.values():
        yield scan(label)  # finds near misses for the error message
        for route, by_key in routes(label).items():
            yield Statement(
                "nodes", label.name, f"{verb} {route}", write(label, by_key)
            )
