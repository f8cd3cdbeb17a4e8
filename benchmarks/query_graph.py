"""`query_graph` against Cypher written for each case, on 200,000 people."""

import json
import resource
import subprocess
import sys
import tracemalloc
from collections.abc import Iterator
from typing import Any, NamedTuple

from benchmarks import big_graph
from benchmarks.support import Figure, built, interleaved, times_slower

CAP_BYTES = 2 * 2**30


class Case(NamedTuple):
    work: str
    call: dict[str, Any]
    cypher: str
    value: Any = None
    """What the hand-written statement takes as $value. None for the whole graph."""


def _equals(name: str, value: Any) -> list[dict[str, Any]]:
    return [{"property": name, "op": "eq", "value": value}]


def _chain(label: str, steps: int, at: int = 0, **filters: Any) -> dict[str, Any]:
    """People and films in turn, with `filters` on the node numbered `at`."""
    turns = ["Person", "Movie"] if label == "Person" else ["Movie", "Person"]
    nodes: list[dict[str, Any]] = [{"label": turns[n % 2]} for n in range(steps + 1)]
    for name, value in filters.items():
        nodes[at]["filters"] = _equals(name, value)
    return nodes[0] | {"steps": [n | {"relationship": "ACTED_IN"} for n in nodes[1:]]}


def _top(*select: str) -> dict[str, Any]:
    return {"select": list(select), "order_by": f"{select[-1]} DESC"}


_ACTED = "MATCH (p:Person)-[r:ACTED_IN]->(m:Movie)"
CASES = (
    Case(
        "two steps from a key",
        _chain("Person", 2, name="Person 7") | _top("n2.name", "count(n1)"),
        f"{_ACTED}<-[:ACTED_IN]-(o:Person) WHERE p.name = $value "
        "RETURN o.name AS name, count(DISTINCT m) AS n ORDER BY n DESC, name LIMIT 25",
        "Person 7",
    ),
    Case(
        "three steps to a key",
        _chain("Movie", 3, at=3, name="Person 7") | {"select": ["n0"]},
        f"{_ACTED}<-[:ACTED_IN]-(:Person)-[:ACTED_IN]->(o:Movie) WHERE p.name = $value "
        "WITH DISTINCT o ORDER BY o.title LIMIT 25 "
        "RETURN {title: o.title, released: o.released} AS film",
        "Person 7",
    ),
    Case(
        "a key in the middle",
        _chain("Person", 2, at=1, title="Film 7") | _top("n0.name", "sum(r2.fee)"),
        "MATCH (m:Movie {title: $value})<-[r:ACTED_IN]-(p:Person) "
        "MATCH (m)<-[s:ACTED_IN]-(:Person) WHERE s <> r "
        "WITH DISTINCT p.name AS name, s "
        "RETURN name, sum(s.fee) AS fees ORDER BY fees DESC, name LIMIT 25",
        "Film 7",
    ),
    Case(
        "one step to an index",
        _chain("Person", 1, at=1, released=1999) | _top("n0.city", "sum(r1.fee)"),
        f"{_ACTED} WHERE m.released = $value "
        "RETURN p.city AS city, sum(r.fee) AS fees ORDER BY fees DESC, city LIMIT 25",
        1999,
    ),
    Case(
        "every person, counted",
        {"label": "Person", "select": ["count(n0)"]},
        "MATCH (p:Person) RETURN count(p) AS n",
    ),
    Case(
        "every person, counted by job",
        {"label": "Person"} | _top("n0.job", "count(n0)"),
        "MATCH (p:Person) RETURN p.job AS job, count(p) AS n ORDER BY n DESC, job",
    ),
    Case(
        "every person, filtered and counted",
        _chain("Person", 0, job="actor") | {"select": ["count(n0)"]},
        "MATCH (p:Person) WHERE p.job = 'actor' RETURN count(p) AS n",
    ),
    Case(
        "one step from every film, counted",
        _chain("Movie", 1) | _top("n0.title", "count(n1)"),
        f"{_ACTED} WITH m, count(DISTINCT p) AS n "
        "RETURN m.title AS title, n ORDER BY n DESC, title LIMIT 25",
    ),
)
# Three steps through 300 nodes that all know each other are 8,000 million matches.
_KNOWS = {"relationship": "KNOWS", "label": "Member", "direction": "out"}
EXPLOSION = {
    "label": "Member",
    "steps": [_KNOWS] * 3,
    "select": ["n0", "n1", "n2", "n3"],
}
MANIFEST = big_graph.MANIFEST.replace(
    "relationships:\n",
    "  Member: {key: number, properties: {number: integer}}\n"
    "relationships:\n  KNOWS: {from: Member, to: Member}\n",
).replace("limits: {", "limits: {timeout_s: 15, ")


def speeds(engine: str, graph: Any) -> Iterator[Figure]:
    for case in CASES:
        yield _speed(engine, graph, case)


def _speed(engine: str, graph: Any, case: Case) -> Figure:
    def ours() -> Any:
        return graph.call("query_graph", case.call).rows

    def theirs() -> Any:
        return graph.execute(case.cypher, {"value": case.value})

    rows, expected = ([list(row.values()) for row in side()] for side in (ours, theirs))
    if rows != expected or not rows:
        raise AssertionError(f"{case.work}: {rows[:2]} is not {expected[:2]}")
    rounds, warm_up, target = (5, 1, 4) if case.value is None else (100, 50, 2)
    mine, other = interleaved(ours, theirs, rounds=rounds, warm_up=warm_up)
    return times_slower(f"query_graph on {engine}: {case.work}", mine, other, target)


def _memory(graph: Any) -> Figure:
    def peak_kb(call: dict[str, Any]) -> float:
        graph.query_graph(**call, limit=25)
        tracemalloc.start()
        graph.query_graph(**call, limit=25)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 1000

    select = {"select": ["n0.title", "n1.name"]}
    few = peak_kb(_chain("Movie", 1, released=1999) | select)
    work = "query_graph on Neo4j: Python's peak memory, 400,000 matches against 5,000"
    return times_slower(work, peak_kb(_chain("Movie", 1) | select), few, 1.5, "kB")


def _explode(graph: Any) -> tuple[str, bool]:
    """How a pattern that is too large ends, and whether a call works after it."""
    graph.execute("UNWIND range(1, 300) AS i CREATE (:Member {number: i})")
    graph.execute("MATCH (a:Member), (b:Member) CREATE (a)-[:KNOWS]->(b)")
    error = graph.call("query_graph", EXPLOSION).error
    after = graph.call("query_graph", CASES[0].call)
    graph.execute("MATCH (n:Member) DETACH DELETE n")
    return error.code if error else "no error", bool(after.rows)


def _explosion(engine: str, code: str, still_works: bool, detail: str) -> Figure:
    return Figure(
        f"query_graph on {engine}: a pattern that explodes",
        f"{code}, {detail}; the next call {'works' if still_works else 'fails'}",
        "timeout or too-many-rows, within 2 GB",
        code in ("timeout", "too-many-rows") and still_works,
    )


def _on_kglite() -> list[Figure]:
    """Run in a process of its own, since the cap cannot be lifted again."""
    resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES))
    with built("pattern_tools", MANIFEST).connect(":memory:") as graph:
        big_graph.fill(graph)
        figures = list(speeds("KGLite", graph))
        outcome = _explode(graph)
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    return [*figures, _explosion("KGLite", *outcome, f"process peak {peak_mb:,} MB")]


def measure() -> list[Figure]:
    with built("pattern_tools", MANIFEST).connect(big_graph.filled_neo4j()) as graph:
        figures = [*speeds("Neo4j", graph), _memory(graph)]
        figures.append(_explosion("Neo4j", *_explode(graph), "with a 2 GB heap"))
    command = [sys.executable, "-m", "benchmarks.query_graph"]
    child = subprocess.run(command, check=True, stdout=subprocess.PIPE)
    return figures + [Figure(*row) for row in json.loads(child.stdout)]


if __name__ == "__main__":
    print(json.dumps(_on_kglite()))
