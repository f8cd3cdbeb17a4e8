"""Every statement that kggen generates, before the checker and before Neo4j."""

from itertools import product

import neo4j
import pytest

from kggen.compiler import compile_manifest
from kggen.cypher.analysis import analyze
from kggen.runtime.statements import Statements
from kggen.tools.checker_schema import checker_schema
from tests.support.packages import folder_of
from tests.support.shop import ANN, SAW, shop

PIECES = ("locate ", "pattern ")


def whole_statements():
    folder = folder_of(shop())
    for file in sorted(
        [*folder.glob("nodes/*.cypher"), *folder.glob("relationships/*.cypher")]
    ):
        for name, cypher in Statements(file).by_name.items():
            if not name.startswith(PIECES):
                yield f"{file.name}: {name}", cypher
    ends = [
        ("Clerk", ANN),
        ("Item", SAW),
        ("Item", {"title": "x"}),
        ("Note", {"text": "x"}),
    ]
    for source, target in product(ends[:2], ends[2:]):
        keys = (
            "source_label",
            "source_properties",
            "target_label",
            "target_properties",
        )
        arguments = dict(zip(keys, source + target, strict=True))
        yield f"path {arguments}", shop().handle_tool_call("find_path", arguments)[0]


def test_the_checker_finds_no_fault():
    graph = compile_manifest(folder_of(shop()).with_suffix(".yaml")).graph
    statements = dict(whole_statements())
    assert len(statements) > 100
    for name, cypher in statements.items():
        # Only declared, visible names reach n[...] here, which the checker cannot know.
        problems = [
            p
            for p in analyze(cypher, checker_schema(graph)).problems
            if p.code != "hidden-property"
        ]
        assert problems == [], name


@pytest.mark.parametrize("address", ["neo4j", "cypher25"], indirect=True)
def test_neo4j_plans_each_one(connect, address):
    connect(shop())
    with neo4j.GraphDatabase.driver(
        address, warn_notification_severity="OFF"
    ) as driver:
        for name, cypher in whole_statements():
            summary = driver.execute_query(f"EXPLAIN {cypher}").summary
            kinds = {status.raw_classification for status in summary.gql_status_objects}
            assert "DEPRECATION" not in kinds, name


def db_hits(plan):
    return plan.get("dbHits", 0) + sum(map(db_hits, plan.get("children", ())))


def test_keyed_and_indexed_calls_use_their_index(driver):
    def where(name, op, value):
        return {
            "label": "Person",
            "filters": [{"property": name, "op": op, "value": value}],
        }

    me, other = {"name": "p5"}, {"nick": "n6"}
    with shop().connect(driver) as graph:
        graph.setup()
        graph.execute(
            "UNWIND range(1, 5000) AS i CREATE (:Person {name: 'p' + i, nick: 'n' + i, born: 2000 + i / 2})"
        )
        graph.execute(
            "MATCH (a:Person {name: 'p5'}), (b:Person) CREATE (b)-[:KNOWS]->(a)"
        )
        graph.execute("CALL db.prepareForReplanning()")
    for call in [
        ("search_nodes", where("name", "eq", "p7")),
        ("search_nodes", where("born", "in", [2001, 2002])),
        ("search_nodes", where("born", "gt", 2100)),
        ("search_nodes", where("born", "lt", 2005) | {"order_by": "nick"}),
        ("search_nodes", where("name", "starts_with", "p49")),
        ("search_nodes", {"label": "Person"}),
        ("search_nodes", {"label": "Person", "order_by": "born DESC"}),
        ("find_neighbors", {"label": "Person", "match_properties": other}),
        (
            "find_neighbors",
            {"label": "Person", "match_properties": me, "direction": "out"},
        ),
        (
            "find_path",
            {
                "source_label": "Person",
                "source_properties": other,
                "target_label": "Person",
                "target_properties": me,
            },
        ),
        (
            "create_node",
            {"label": "Person", "properties": {"name": "new", "nick": "new"}},
        ),
        (
            "update_node",
            {"label": "Person", "match_properties": other, "properties": {"name": "q"}},
        ),
        (
            "create_relationship",
            {"rel_type": "KNOWS", "source_match": me, "target_match": other},
        ),
        ("delete_node", {"label": "Person", "match_properties": {"name": "new"}}),
    ]:
        cypher, params = shop().handle_tool_call(*call)
        profile = driver.execute_query(f"PROFILE {cypher}", params).summary.profile
        assert 0 < db_hits(profile) < 400, call
