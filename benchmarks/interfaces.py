"""Each basic tool through `call`, typed methods and async, on 20,000 and 200,000 nodes.

The yardstick is the tool's own statement on a bare driver, so this shows what kggen adds,
and which tools slow down as the graph grows.
"""

import asyncio
import random
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import neo4j

from benchmarks import big_graph
from benchmarks.support import Figure, interleaved
from tests.support.neo4j_server import Neo4jServer

SMALL = big_graph.PEOPLE // 10
ROUNDS = 100

_chance = random.Random(2)
_serials = count()


def _person() -> dict[str, str]:
    return {"name": f"Person {_chance.randrange(SMALL)}"}


def _film() -> dict[str, str]:
    return {"title": f"Film {_chance.randrange(SMALL // 10)}"}


CALLS: dict[str, Callable[[], dict[str, Any]]] = {
    "search_nodes": lambda: {"label": "Person", "filters": _person()},
    "find_neighbors": lambda: {"label": "Movie", "match_properties": _film()},
    "find_path": lambda: {
        "source_label": "Person",
        "source_properties": _person(),
        "target_label": "Movie",
        "target_properties": _film(),
    },
    "create_node": lambda: {
        "label": "Person",
        "properties": {"name": f"New {next(_serials)}"},
    },
    "update_node": lambda: {
        "label": "Person",
        "match_properties": _person(),
        "properties": {"job": "actor"},
    },
    "create_relationship": lambda: {
        "rel_type": "ACTED_IN",
        "source_match": _person(),
        "target_match": _film(),
    },
}


def measure() -> list[Figure]:
    tools = big_graph.package()
    with (
        Neo4jServer(memory_mb=2048) as server,
        tools.connect(server.uri) as small,
        tools.connect(big_graph.filled_neo4j()) as large,
    ):
        big_graph.fill(small, SMALL)
        figures = [*_growth("Neo4j", small, large), *_interfaces(tools, large)]
    with tools.connect(":memory:") as small, tools.connect(":memory:") as large:
        big_graph.fill(small, SMALL)
        big_graph.fill(large)
        return [*figures, *_growth("KGLite", small, large)]


def _calling(call: Callable[..., Any], name: str) -> Callable[[], object]:
    def run() -> None:
        if error := call(name, CALLS[name]()).error:
            raise error

    return run


def _interfaces(tools: Any, graph: Any) -> Iterator[Figure]:
    address = big_graph.filled_neo4j()
    with asyncio.Runner() as runner, neo4j.GraphDatabase.driver(address) as driver:
        awaited = tools.connect_async(address)

        def compare(name: str) -> Figure:
            statements = [
                tools.handle_tool_call(name, CALLS[name]()) for _ in range(4 * ROUNDS)
            ]
            bare, *ours = interleaved(
                lambda: driver.execute_query(*statements.pop()),
                _calling(graph.call, name),
                lambda: getattr(graph, name)(**CALLS[name]()),
                _calling(lambda *call: runner.run(awaited.call(*call)), name),
                rounds=ROUNDS,
                warm_up=3 * ROUNDS,
            )
            ratios = " / ".join(f"{ms / bare:.2f}x" for ms in ours)
            work = f"{name}: call / typed / async, against `execute_query`"
            return Figure(work, f"{ratios} the cost of {bare:.2f} ms")

        yield from map(compare, CALLS)
        runner.run(awaited.close())


def _growth(engine: str, small: Any, large: Any) -> Iterator[Figure]:
    ratios = {}
    for name in CALLS:
        sides = _calling(small.call, name), _calling(large.call, name)
        before, after = interleaved(*sides, rounds=ROUNDS, warm_up=3 * ROUNDS)
        ratios[name] = after / before, after
    shown = "; ".join(
        f"{name} {ratio:.1f}x ({ms:.2f} ms)" for name, (ratio, ms) in ratios.items()
    )
    yield Figure(f"Ten times the nodes, on {engine}", shown)
