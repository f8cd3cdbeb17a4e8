"""What is and is not Cypher, whatever the schema; a real Neo4j confirms the cases."""

import neo4j
import pytest

from kggen.cypher.analysis import analyze
from kggen.cypher.functions import FUNCTIONS
from kggen.cypher.lexer import quote_name, quote_string
from tests.cypher.statements import INVALID, VALID_5, VALID_25


@pytest.mark.parametrize("text", VALID_5 + VALID_25)
def test_valid_statement_has_no_error(text):
    assert analyze(text, None).errors == ()


@pytest.mark.parametrize(("code", "text"), INVALID)
def test_invalid_statement_has_its_error(code, text):
    errors = analyze(text, None).errors
    assert {error.code for error in errors} == {code}
    assert all(error.suggestion for error in errors)


@pytest.mark.parametrize(
    ("prefix", "severities"),
    [("", ["warning"]), ("CYPHER 5 ", ["error"]), ("CYPHER 25 ", [])],
)
def test_read_after_write_depends_on_the_version(prefix, severities):
    problems = analyze(prefix + "CREATE (a) MATCH (b) RETURN b", None).problems
    assert [problem.severity for problem in problems] == severities


def test_plug_ins_have_unknown_types():
    text = "CALL apoc.path.expand($n) YIELD path RETURN length(path) AS n, apoc.x.y(path) AS y"
    analysis = analyze(text, None)
    assert analysis.problems == ()
    assert [column.type.kind for column in analysis.columns] == ["integer", "any"]


@pytest.fixture
def session(driver):
    with driver.session() as session:
        yield session


def accepts(session, text):
    try:
        session.run("EXPLAIN " + text).consume()
    except neo4j.exceptions.ClientError:
        return False
    return True


def test_neo4j_accepts_the_valid_statements(session):
    assert [text for text in VALID_5 if not accepts(session, text)] == []


def test_neo4j_rejects_the_invalid_statements(session):
    assert [text for _, text in INVALID if accepts(session, text)] == []


def test_every_function_of_neo4j_is_known(session):
    shown = session.run("SHOW FUNCTIONS YIELD name, aggregating").values()
    forms = {"all", "any", "none", "single", "reduce"}  # these have syntax of their own
    expected = {name.lower(): flag for name, flag in shown if name not in forms}
    assert {name: FUNCTIONS[name].aggregates for name in expected} == expected


@pytest.mark.parametrize(
    "text", ["order", "a b", "a`b", "a\\u0060b", "\\\\u0060", "it's\\", "a\nb", "größe"]
)
def test_neo4j_reads_quoted_text_back(session, text):
    query = f"RETURN {quote_string(text)} AS {quote_name(text)}"
    assert session.run(query).data() == [{text: text}]


def test_columns_are_named_as_neo4j_names_them(session):
    text = (
        "WITH {a: 1} AS m, 2 AS `z z`, 3 AS b RETURN *, m . a+ 1, (1), m {.a} AS c, 'é'"
    )
    for query in (text, "WITH {a: 1} AS m, 1 AS x RETURN m {.a}, (x)"):
        names = [column.name for column in analyze(query, None).columns]
        assert names == session.run(query).keys()
