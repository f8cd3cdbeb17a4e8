"""Random patterns on real engines, against the plain Python of `pattern_oracle`."""

import random

import pytest

from tests.support import pattern_oracle as oracle
from tests.support.packages import package
from tests.support.random_patterns import random_call


def all_pages(graph, call, size):
    rows, offset = [], 0
    while offset is not None:
        result = graph.call("query_graph", call | {"limit": size, "offset": offset})
        assert result.ok, (result.text, call)
        rows, offset = rows + result.rows, result.next_offset
    return rows


def check(graph, stored, call):
    expected = oracle.answer(stored, call)
    rows = all_pages(graph, call, max(2, len(expected) // 2))
    oracle.compare(call, rows, expected)
    return len(rows)


@pytest.mark.parametrize(
    ("address", "calls"),
    [("kglite", 600), ("neo4j", 60), ("cypher25", 20)],
    indirect=["address"],
)
def test_random_patterns_agree_with_the_oracle(connect, calls):
    chance = random.Random(calls)
    graph = connect(package(oracle.MANIFEST))
    stored = oracle.fill(graph, chance)
    sizes = [check(graph, stored, random_call(chance)) for _ in range(calls)]
    assert sum(size > 1 for size in sizes) > calls / 5
