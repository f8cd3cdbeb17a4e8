"""`factual_qa` on Neo4j, against a scan of names in memory and then one node's edges."""

import datetime as dt
import random
import tracemalloc
from collections.abc import Callable
from itertools import cycle
from typing import Any

from benchmarks.support import Figure, built, interleaved, times_faster, times_slower
from tests.support.neo4j_server import Neo4jServer

ENTITIES = 200_000
FACTS_EACH = 5

MANIFEST = """
nodes:
  LABEL: {key: name, properties: {name: string}}
relationships:
  FACT:
    from: LABEL
    to: LABEL
    properties: {predicate: string, valid_at: date, invalid_at: date}
temporal:
  entity: {label: LABEL}
  valid_from: valid_at
  valid_to: invalid_at
  predicate: {relationship: FACT, property: predicate}
generate: [factual_qa]
"""

_PREDICATES = ("LAUNCHED", "SUPPLIES", "INVESTS_IN")
_START, _END = dt.date(2012, 1, 1), dt.date(2020, 1, 1)
_LINK = """
UNWIND $rows AS row
MATCH (s:LABEL {name: row[0]})
UNWIND row[1] AS fact
MATCH (o:LABEL {name: fact[0]})
WITH s, o, fact, date({year: fact[2]}) AS start
CREATE (s)-[:FACT {
  predicate: fact[1], valid_at: start, invalid_at: start + duration({years: 6})
}]->(o)
"""

# The other end, the predicate and the year in which the fact begins.
Edge = tuple[str, str, int]


class Facts:
    """A graph from a fixed seed, held in memory and in Neo4j under one label."""

    def __init__(self, uri: str, label: str, size: int) -> None:
        chance = random.Random(size)
        kinds = ("Holdings", "Systems", "Foods", "Energy")
        names = [
            f"{''.join(chance.choices('abcdefghiklmnoprstuv', k=10)).title()} {kind}"
            for _, kind in zip(range(size), cycle(kinds))
        ]
        self.nodes = {name: {"name": name} for name in names}
        self.outgoing: dict[str, list[Edge]] = {name: [] for name in names}
        self.incoming: dict[str, list[Edge]] = {name: [] for name in names}
        for name in names:
            for other in chance.sample(names, FACTS_EACH):
                fact = chance.choice(_PREDICATES), chance.randrange(2000, 2025)
                self.outgoing[name].append((other, *fact))
                self.incoming[other] += [(name, *fact)] * (other != name)
        self.asked = [name.swapcase() for name in chance.sample(names, 300)]
        package = built(f"{label.lower()}_facts", MANIFEST.replace("LABEL", label))
        self.graph = package.connect(uri)
        self._store(label)

    def _store(self, label: str) -> None:
        self.graph.setup()
        create = f"UNWIND $rows AS name CREATE (:{label} {{name: name}})"
        links = [[name, list(map(list, own))] for name, own in self.outgoing.items()]
        batches: list[tuple[str, list[Any]]] = [
            (create, list(self.nodes)),
            (_LINK.replace("LABEL", label), links),
        ]
        for cypher, rows in batches:
            for at in range(0, len(rows), 10_000):
                self.graph.execute(cypher, {"rows": rows[at : at + 10_000]})

    def by_tool(self, name: str) -> int:
        window = {"start_date_range": str(_START), "end_date_range": str(_END)}
        arguments = {"entity": name, "predicate": "launched", **window}
        result = self.graph.call("factual_qa", arguments)
        assert result.ok, result.text
        return len(result.rows)

    def by_scan(self, name: str) -> int:
        """Stops at the first name that holds the wanted one, or is held by it."""
        wanted = name.lower()
        for node, data in self.nodes.items():
            lower = data["name"].lower()
            if wanted in lower or lower in wanted:
                return sum(
                    predicate == "LAUNCHED" and _START.year - 6 < year <= _END.year
                    for _, predicate, year in self.outgoing[node] + self.incoming[node]
                )
        raise LookupError(name)

    def in_turn(self, answer: Callable[[str], int]) -> Callable[[], int]:
        names = cycle(self.asked)
        return lambda: answer(next(names))

    def peak_kilobytes(self) -> float:
        tracemalloc.start()
        for name in self.asked[:50]:
            self.by_tool(name)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 1000


def measure() -> list[Figure]:
    with Neo4jServer(memory_mb=2048) as server:
        small = Facts(server.uri, "Small", ENTITIES // 10)
        large = Facts(server.uri, "Large", ENTITIES)
        with small.graph, large.graph:
            for name in large.asked[:50]:
                assert large.by_tool(name) == large.by_scan(name), name
            ours, fewer = large.in_turn(large.by_tool), small.in_turn(small.by_tool)
            at_large, at_small = interleaved(ours, fewer, rounds=500, warm_up=1000)
            tool, scan = interleaved(ours, large.in_turn(large.by_scan), rounds=300)
            memory = large.peak_kilobytes(), small.peak_kilobytes()
    work, tenfold = "factual_qa, any letter case", "200,000 entities against 20,000"
    return [
        times_faster(f"{work}, a million facts, against a scan", tool, scan, 2),
        times_slower(f"{work}, {tenfold}", at_large, at_small, 2),
        times_slower(f"{work}, peak Python memory, {tenfold}", *memory, 1.5, "kB"),
    ]
