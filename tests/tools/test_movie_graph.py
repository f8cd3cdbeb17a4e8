"""Neo4j's movie graph, and model-written calls to it, from the outside test data."""

import json

import pytest

from tests.support.needs import corpus
from tests.support.packages import package
from tests.support.shop import snapshot

KEANU = {"name": "Keanu Reeves"}


@pytest.fixture
def movies():
    return package(corpus("cases/movies.yaml").read_text())


def load(graph):
    script = corpus("corpus/graphs/movies/movies.cypher").read_text()
    graph.execute(max(script.split(";\n"), key=len))
    return graph


def test_model_written_calls(movies, connect):
    graph = load(connect(movies))
    before = snapshot(graph)
    for case in map(json.loads, corpus("cases/calls.jsonl").read_text().splitlines()):
        result = graph.call(case["tool"], case["arguments"])
        if case["expect"] == "same":
            assert result.rows == graph.call(case["tool"], case["as"]).rows != [], case
        else:
            assert result.error.code != "database", case
            assert case.get("says", "") in result.error.message, case
    assert snapshot(graph) == before


def test_a_bare_driver_gives_the_rows_of_a_call(movies, driver):
    def bare(name, arguments):
        records = driver.execute_query(
            *movies.handle_tool_call(name, arguments)
        ).records
        return [{k: v for k, v in r.items() if not k.startswith("_")} for r in records]

    with movies.connect(driver) as graph:
        graph.setup()
        load(graph)
        assert bare(
            "create_node",
            {"label": "Movie", "properties": {"title": "X", "released": 2030}},
        )
        roles = {"properties": {"roles": ["Y"]}}
        ends = {"source_match": KEANU, "target_match": {"title": "X"}}
        assert (
            bare("create_relationship", {"rel_type": "ACTED_IN"} | ends | roles)[0][
                "created"
            ]
            == 1
        )
        for call in [
            ("get_graph_schema", {}),
            (
                "search_nodes",
                {"label": "Movie", "order_by": "released DESC", "limit": 7},
            ),
            (
                "find_neighbors",
                {"label": "Person", "match_properties": KEANU, "limit": 4, "offset": 4},
            ),
            (
                "find_path",
                {
                    "source_label": "Movie",
                    "source_properties": {"title": "X"},
                    "target_label": "Person",
                    "target_properties": {"name": "Emil Eifrem"},
                },
            ),
        ]:
            assert bare(*call) == graph.call(*call).rows != []
