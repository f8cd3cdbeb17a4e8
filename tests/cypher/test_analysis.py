"""What a statement does, and where its parts lie."""

import pytest

from kggen.cypher.analysis import analyze
from tests.cypher.films import problems


@pytest.mark.parametrize(
    ("text", "effects"),
    [
        ("MATCH (n) WHERE n.a = 'CREATE' RETURN n.set // DELETE", "idempotent"),
        ("CALL apoc.create.vNode([], {}) YIELD node RETURN node", "idempotent"),
        ("SHOW INDEXES", "idempotent"),
        ("CREATE (n) SET n.a = 1", "writes"),
        ("CALL () { CREATE (n) }", "writes"),
        ("CALL apoc.create.node([], {})", "writes"),
        ("CREATE INDEX FOR (n:A) ON n.a", "writes"),
        ("MERGE (n {a: $a}) ON CREATE SET n.at = datetime()", "writes idempotent"),
        ("MERGE (n {a: randomUUID()})", "writes"),
        ("MATCH (n) SET n.a = $a RETURN n.a", "writes destructive idempotent"),
        (
            "UNWIND $rows AS r MERGE (n {k: r.k}) SET n.a = r.a",
            "writes destructive idempotent",
        ),
        ("MATCH (n) SET n.a = n.a + 1", "writes destructive"),
        ("MATCH (n) WITH n, n.a AS a SET n += {a: a + 1}", "writes destructive"),
        ("MATCH (n) SET n.at = datetime()", "writes destructive"),
        ("MATCH (n) FOREACH (x IN [1] | REMOVE n.a)", "writes destructive idempotent"),
        ("MATCH (n) WITH n LIMIT 1 DETACH DELETE n", "writes destructive"),
        ("CALL apoc.refactor.mergeNodes([])", "writes destructive"),
        ("DROP INDEX i", "writes destructive"),
    ],
)
def test_effects(text, effects):
    analysis = analyze(text, None)
    names = ("writes", "destructive", "idempotent")
    assert analysis.problems == ()
    assert " ".join(name for name in names if getattr(analysis, name)) == effects


def test_write_needs_leave():
    text = "MATCH (m:Movie) SET m.score = 1 RETURN m"
    assert problems(text, may_write=False) == [("undeclared-write", "SET m.score = 1")]


def test_offsets_of_the_final_return():
    text = (
        "MATCH (n) RETURN (n.a + 1) AS a, n.b ORDER BY a DESC LIMIT 2 FORMAT CSV; // c"
    )
    analysis = analyze(text, None)
    columns = [(c.name, text[c.start : c.end], c.aliased) for c in analysis.columns]
    assert columns == [("a", "(n.a + 1)", True), ("n.b", "n.b", False)]
    assert text[: analysis.order_end].endswith("a DESC")
    assert text[: analysis.end].endswith("LIMIT 2")
    assert analysis.limited and analysis.csv


@pytest.mark.parametrize(
    "text",
    [
        "RETURN 1 AS a UNION RETURN 2 AS a ORDER BY a LIMIT 1",
        "MATCH (n) WITH n ORDER BY n.a LIMIT 1 RETURN n",
    ],
)
def test_inner_order_is_not_the_statements(text):
    analysis = analyze(text, None)
    assert (analysis.order_end, analysis.limited) == (None, False)


@pytest.mark.parametrize(
    ("text", "nestable"),
    [
        ("MATCH (n) RETURN n, n.a AS a;", True),
        ("RETURN 1 AS a UNION RETURN 2 AS a", True),
        ("MATCH (n) RETURN n.a", False),
        ("CREATE (n)", False),
        ("CALL db.labels()", False),
        ("PROFILE RETURN 1 AS a", False),
        ("USE other RETURN 1 AS a", False),
        ("CALL () { CREATE () } IN TRANSACTIONS RETURN 1 AS a", False),
    ],
)
def test_nestable(text, nestable):
    analysis = analyze(text, None)
    assert analysis.nestable == nestable
    assert analysis.own_transactions == ("TRANSACTIONS" in text)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("CREATE (n)", []),
        ("CALL db.labels()", ["label"]),
        ("CALL x.y() YIELD a AS b", ["b"]),
        ("CALL x.y() YIELD *", None),
        ("SHOW INDEXES", None),
    ],
)
def test_columns_without_a_return(text, names):
    columns = analyze(text, None).columns
    assert (None if columns is None else [column.name for column in columns]) == names
