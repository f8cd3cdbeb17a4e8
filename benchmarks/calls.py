"""From a call to its rows, and bulk writes, on 200,000 nodes."""

import importlib
import random
import statistics
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from benchmarks import big_graph, rival
from benchmarks.support import (
    Figure,
    interleaved,
    times_faster,
    times_slower,
    workspace,
)

BULK = 10_000

_NODES = {
    "Person": {
        "name": "str",
        "born": "int",
        "city": "str",
        "job": "str",
        "height": "float",
        "active": "bool",
    },
    "Movie": {"title": "str", "released": "int"},
}
_UNCHECKED_LINKS = """
UNWIND $items AS item
MATCH (a:Person {name: item.source_match.name}) MATCH (b:Movie {title: item.target_match.title})
CREATE (a)-[r:ACTED_IN]->(b) SET r += item.properties
"""

Draw = Callable[[random.Random], tuple[str, dict[str, Any]]]


def _someone(chance: random.Random) -> dict[str, str]:
    return {"name": f"Person {chance.randrange(big_graph.PEOPLE)}"}


def _film(chance: random.Random) -> dict[str, str]:
    return {"title": f"Film {chance.randrange(big_graph.FILMS)}"}


def _search(**arguments: Any) -> tuple[str, dict[str, Any]]:
    return "search_nodes", {"label": "Person", **arguments}


READS: dict[str, Draw] = {
    "key": lambda c: _search(filters=_someone(c)),
    "25 rows by index": lambda c: _search(
        filters={"born": c.randrange(1900, 2010)}, limit=25
    ),
    "200 rows by index": lambda c: _search(
        filters={"born": c.randrange(1900, 2010)}, limit=200
    ),
    "top 10": lambda c: _search(order_by="born DESC", limit=10),
    "neighbours": lambda c: (
        "find_neighbors",
        {"label": "Movie", "match_properties": _film(c), "limit": 25},
    ),
    "path": lambda c: (
        "find_path",
        {
            "source_label": "Person",
            "source_properties": _someone(c),
            "target_label": "Movie",
            "target_properties": _film(c),
            "max_depth": 6,
        },
    ),
}


def measure() -> list[Figure]:
    rival.site_packages()
    source = rival.as_rival_module(_NODES, {"ACTED_IN": ("Person", "Movie")})
    (workspace() / "theirs.py").write_text(source)
    importlib.invalidate_caches()
    tools = importlib.import_module("theirs").tools
    address = big_graph.filled_neo4j()
    database = importlib.import_module("cypher_validator").Neo4jDatabase(
        address, "neo4j", ""
    )

    def theirs(name: str, arguments: dict[str, Any]) -> Any:
        return database.execute(*tools.handle_tool_call(name, arguments))

    with big_graph.package().connect(address) as graph:
        figures = [*_reads(graph, theirs), *_bulk_writes(graph, theirs)]
    database.close()
    return [*figures, *_embedded_growth()]


def _rows_of(graph: Any) -> Callable[[str, dict[str, Any]], Any]:
    def call(name: str, arguments: dict[str, Any]) -> Any:
        result = graph.call(name, arguments)
        if result.error:
            raise result.error
        return result.rows

    return call


def _reads(graph: Any, theirs: Callable[..., Any]) -> Iterator[Figure]:
    def side(call: Callable[..., Any], draw: Draw) -> Callable[[], object]:
        chance = random.Random(1)
        return lambda: call(*draw(chance))

    ratios = []
    for work, draw in READS.items():
        rounds = 60 if work == "top 10" else 1500
        sides = side(_rows_of(graph), draw), side(theirs, draw)
        ours, other = interleaved(*sides, rounds=rounds, warm_up=rounds)
        ratios.append(other / ours)
        yield times_faster(f"Call to rows: {work}", ours, other, 0.75)
    mean = statistics.geometric_mean(ratios)
    yield Figure(
        "Call to rows: geometric mean", f"{mean:.2f}x", "at least 2x", mean >= 2
    )


def _people(batch: int, size: int) -> dict[str, Any]:
    items = [big_graph.person(0) | {"name": f"New {batch}-{n}"} for n in range(size)]
    return {"label": "Person", "items": items}


def _links(batch: int, size: int) -> dict[str, Any]:
    items = [
        {
            "source_match": {"name": f"New {batch}-{n}"},
            "target_match": {"title": f"Film {n % 1000}"},
            "properties": {"fee": n},
        }
        for n in range(size)
    ]
    return {"rel_type": "ACTED_IN", "items": items}


def _bulk_writes(graph: Any, theirs: Callable[..., Any]) -> Iterator[Figure]:
    ours, rounds, warm_up = _rows_of(graph), 5, 3
    batches = range(2 * (rounds + warm_up))
    people = [_people(batch, BULK) for batch in batches]
    mine, other = interleaved(
        lambda: ours("bulk_create_nodes", people.pop()),
        lambda: theirs("bulk_create_nodes", people.pop()),
        rounds=rounds,
        warm_up=warm_up,
    )
    yield times_slower(
        "10,000 nodes, against the peer's unchecked UNWIND", mine, other, 2
    )
    links = [_links(batch, BULK) for batch in batches]
    mine, other = interleaved(
        lambda: ours("bulk_create_relationships", links.pop()),
        lambda: graph.execute(_UNCHECKED_LINKS, links.pop()),
        rounds=rounds,
        warm_up=warm_up,
    )
    yield times_slower(
        "10,000 relationships, against an unchecked UNWIND", mine, other, 2
    )
    graph.execute(
        "MATCH (p:Person) WHERE p.name STARTS WITH 'New ' CALL (p) { DETACH DELETE p } IN TRANSACTIONS"
    )


def _embedded_growth() -> Iterator[Figure]:
    with big_graph.package().connect(":memory:") as graph:
        big_graph.fill(graph, 20_000)
        call, batches = _rows_of(graph), count()

        def write(size: int) -> None:
            batch = next(batches)
            call("bulk_create_nodes", _people(batch, size))
            call("bulk_create_relationships", _links(batch, size))

        large, small = interleaved(
            lambda: write(BULK), lambda: write(BULK // 10), rounds=3
        )
    yield times_slower("KGLite bulk writes, 10,000 against 1,000", large, small, 15)
