import pytest

from kggen.cypher.guard import DEFAULT_PROCEDURES, refusals, screen
from tests.cypher.films import SCHEMA

ALLOWED = (*DEFAULT_PROCEDURES, "apoc.text.*", "apoc.create.node", "text_score")


def codes(text, writes=False):
    found = refusals(text, allow_writes=writes, allow_procedures=ALLOWED)
    return {problem.code for problem in found}


@pytest.mark.parametrize(
    "text",
    [
        "LOAD CSV FROM 'file:///a.csv' AS row RETURN row",
        "RETURN COUNT { CALL () { load /**/ csv FROM $u AS r RETURN r } RETURN r }",
        "\\u004cOAD CSV FROM $u AS r RETURN r",
        "USE system RETURN 1",
        "RETURN 1 AS a UNION USE other RETURN 1 AS a",
        "SHOW USERS",
        "WITH 1 AS a SHOW SETTINGS YIELD name RETURN name",
        "TERMINATE TRANSACTIONS 'a'",
        "CREATE USER a SET PASSWORD 'b'",
        "CYPHER 5 DROP INDEX i",
        "CALL () { CREATE () } IN TRANSACTIONS",
        "CALL dbms.listConfig",
        "OPTIONAL CALL `dbms` . `listConfig`() YIELD name RETURN name",
        "MATCH (n WHERE EXISTS { CALL db.labels() YIELD label RETURN label }) RETURN n",
        "FOREACH (x IN [1] | CALL db.clearQueryCaches())",
        "CALL APOC.text.phonetic('a')",
        "RETURN apoc.cypher.runFirstColumnSingle('', {})",
        "MATCH (n:$(apoc.x.y())) RETURN n",
        "RETURN 1 ORDER BY CASE 1 WHEN 2, apoc.x.y() THEN 1 END",
        "MERGE (n) ON CREATE SET n.a = [x IN [1] | {a: apoc.x.y()}]",
        'RETURN s"{apoc.x.y()}"',
        "RETURN graph.names()",
        "RETURN 'a\\u0027 AS a, \\u0027b' AS b",
        "RETURN 1 // a\\u000A, 2",
    ],
)
def test_refused_even_with_writes(text):
    assert codes(text, writes=True) == {"refused"}


@pytest.mark.parametrize(
    "text",
    [
        "CREATE (n)",
        "MATCH (n) CALL (n) { DETACH DELETE n } RETURN 1",
        "MATCH (n) FOREACH (x IN [1] | SET n.a = x)",
        "CALL apoc.create.node([], {})",
    ],
)
def test_write_is_refused_only_without_leave(text):
    assert (codes(text), codes(text, writes=True)) == ({"refused"}, set())


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (n:`LOAD CSV`) WHERE n.use = 'CREATE; SHOW' RETURN n.delete; // DROP",
        "CALL db.index.fulltext.queryNodes('i', 'q') YIELD node RETURN node",
        "RETURN apoc.text.join(['a'], ''), DATE.truncate('day'), 'caf\\u00e9\\u000A'",
    ],
)
def test_allowed(text):
    assert codes(text) == set()


def test_text_that_does_not_parse_is_refused():
    assert codes("RETURN 1; CREATE ()") == {"several-statements"}
    assert codes("USING PERIODIC COMMIT LOAD CSV FROM $u AS r CREATE ()") == {"syntax"}


def test_screen_also_checks_the_schema():
    text = "MATCH (m:Film) SET m.a = text_score(m)"
    refused, analysis = screen(
        text, SCHEMA, allow_writes=False, allow_procedures=ALLOWED
    )
    assert [problem.code for problem in refused] == ["refused"]
    assert [problem.code for problem in analysis.problems] == ["unknown-label"]
