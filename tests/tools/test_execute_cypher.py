import pytest

from tests.support.packages import diagnostics, folder_of, package
from tests.support.shop import shop

MANIFEST = """
nodes:
  Person: {key: name, properties: {name: string, born: date}}
relationships:
  KNOWS: {from: Person, to: Person}
generate: [read, write, %s]
limits: {max_rows: 3, timeout_s: 1}
"""


def reader():
    return package(MANIFEST % "execute_cypher")


def match(cypher, **parameters):
    return "execute_cypher", {
        "query_type": "match",
        "cypher": cypher,
        "parameters": parameters,
    }


def test_a_query_runs_with_typed_parameters_under_the_row_limit(connect):
    graph = connect(reader())
    graph.bulk_create_nodes(
        "Person", [{"name": f"CREATE {n}", "born": f"200{n}-01-01"} for n in range(6)]
    )
    cypher = "MATCH (p:Person) WHERE p.born > $day AND p.name CONTAINS 'CREATE' RETURN p ORDER BY p.born;"
    result = graph.call(*match(cypher, day="2000-06-01"))
    assert result.rows[0] == {"p": {"name": "CREATE 1", "born": "2001-01-01"}}
    assert (len(result.rows), result.has_more) == (3, True)


@pytest.mark.parametrize(
    ("cypher", "code", "says"),
    [
        ("MATCH (p:Persn) RETURN p", "invalid-arguments", "Person"),
        ("MATCH (p:Person RETURN p", "invalid-arguments", "syntax"),
        ("RETURN $x", "invalid-arguments", "$x"),
        ("CREATE (:Person {name: 'x'})", "refused", "writes"),
        ("LOAD CSV FROM 'file:///x' AS row RETURN row", "refused", "LOAD CSV"),
        ("CALL db.labels()", "refused", "db.labels"),
        ("SHOW TRANSACTIONS", "refused", "SHOW"),
        ("RETURN 1; RETURN 2", "refused", "several"),
    ],
)
def test_a_query_is_refused_before_it_reaches_a_database(cypher, code, says):
    with pytest.raises(reader().ToolError) as raised:
        reader().handle_tool_call(*match(cypher))
    assert (raised.value.code, says in raised.value.message) == (code, True)


def test_writes_need_their_own_switch_and_an_honest_query_type(connect):
    graph = connect(package(MANIFEST % "execute_cypher, execute_cypher_writes"))
    name, arguments = match("CREATE (:Person {name: 'x'})")
    assert graph.call(name, arguments).error.code == "refused"
    assert "was changed" in graph.call(name, arguments | {"query_type": "create"}).text
    idle = {"query_type": "delete", "cypher": "MATCH (p:Person {name: 'y'}) DELETE p"}
    assert "changed nothing" in graph.call(name, idle).text
    assert graph.search_nodes("Person")[0].name == "x"


def test_an_endless_query_is_stopped_and_the_graph_goes_on(connect):
    graph = connect(reader())
    endless = (
        "UNWIND range(1, 90000) AS a UNWIND range(1, 90000) AS b RETURN sum(a + b) AS n"
    )
    assert graph.call(*match(endless)).error.code in ("timeout", "too-many-rows")
    assert graph.call(*match("RETURN 1 AS n")).rows == [{"n": 1}]


def test_all_eight_tools_of_cypher_validator_have_their_spec_functions():
    names = [name for name in reader().__all__ if name.endswith("_tool_spec")]
    assert (
        len({getattr(reader(), name)(format="anthropic")["name"] for name in names})
        == 8
    )


def test_only_a_package_that_needs_the_checker_carries_it():
    assert (folder_of(reader()) / "cypher/parser.py").exists()
    assert not (folder_of(shop()) / "cypher/parser.py").exists()


def test_it_cannot_stand_beside_a_hidden_property(tmp_path):
    text = "nodes: {A: {properties: {x: {hidden: true}}}}\ngenerate: [execute_cypher]"
    assert [d.code for d in diagnostics(tmp_path, text)] == ["hidden-property"]
