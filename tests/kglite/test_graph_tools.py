import json
import runpy
import subprocess
import sys

import kglite
import pytest

from tests.support.packages import ROOT, folder_of

EXAMPLE = ROOT / "examples/court_records"
JUDGMENTS = "MATCH (j:Judgment) "
DIALECT = [
    "RETURN j.year AS y, count(*) AS n HAVING n > $n ORDER BY y",
    "WITH j.year AS y, count(*) AS n HAVING n > $n RETURN y",
    "RETURN j.id AS id, rank() OVER (PARTITION BY j.year ORDER BY j.id DESC) AS r LIMIT $n",
    "WHERE j.year > $n RETURN j.id AS id ORDER BY id DESC NULLS LAST",
    "RETURN j.year AS y EXCEPT UNWIND [2022, 2023, $n] AS y RETURN y",
    "WHERE j.year != $n RETURN median(j.year) AS m",
    "WHERE size((j)-[:CITES]->()) > $n RETURN length(j.title) AS n",
    "RETURN distance(point(1.0, 2.0), point($n, 3.0)) AS d LIMIT 1",
    "RETURN j.id AS id ORDER BY id LIMIT 2 SKIP $n",
]
IN_DIALECT = [
    *(JUDGMENTS + rest for rest in DIALECT),
    f"FOR VALID_TIME ALL {JUDGMENTS} RETURN count(j) + $n AS n",
    "CALL pagerank() YIELD node, score RETURN count(node) + $n AS n",
]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("store") / "court.kgl")
    runpy.run_path(str(EXAMPLE / "make_graph.py"))["main"](path)
    return path


@pytest.fixture(scope="module")
def court(build):
    return build(EXAMPLE / "court_mcp.yaml")


@pytest.fixture(scope="module")
def dialect(build):
    parameters = {"properties": {"n": {"type": "integer"}}}
    tools = [
        {"name": f"t{number}", "cypher": cypher, "parameters": parameters}
        for number, cypher in enumerate(IN_DIALECT)
    ]
    return build(json.dumps({"tools": tools, "limits": {"max_bytes": 400}}))


def test_the_example_runs_on_a_file_that_kglite_wrote(court, store):
    with court.connect(store) as graph:
        first, _ = graph.judgments_in_year(2024)
        assert first.title == "Notice of a rent increase by text message"
        assert graph.read_source(first.file)[0].text == "Case: CA-2024-003"
        assert [row.case_id for row in graph.cited_by("CA-2023-007")] == ["CA-2024-021"]
        assert graph.export_statute_use()[0].row_count == 5
        assert graph.call("ping").error.code == "unknown-tool"
        for arguments in ({"year": "abc"}, {"year": 3000}, {}):
            result = graph.call("judgments_in_year", arguments)
            assert result.error.code == "invalid-arguments"
        assert graph.call("graph_overview").text.splitlines()[3:] == [
            "Judgment {file, id, outcome, title, year: integer} - 4 node(s)",
            "Statute {id, title} - 2 node(s)",
            "Relationships:",
            "APPLIES (Judgment -> Statute) {section: integer} - 5 relationship(s)",
            "CITES (Judgment -> Judgment) - 3 relationship(s)",
        ]
    assert "cited_by: How judgments build" in court.schema_context_for_prompt()


@pytest.mark.parametrize(
    "command", ["black -q --check", "ruff check --isolated", "mypy --strict"]
)
def test_the_package_is_clean(court, command):
    folder = folder_of(court)
    run = [sys.executable, "-m", *command.split(), folder.name]
    done = subprocess.run(
        run, cwd=folder.parent, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("number", range(len(IN_DIALECT)))
def test_kglites_dialect_gives_kglites_rows(dialect, store, number):
    cypher, params = IN_DIALECT[number], {"n": 1}
    expected = kglite.load(store).cypher(cypher, params=params).to_list()
    with dialect.connect(store) as graph:
        written = graph.call(f"t{number}", params)
        asked = graph.call("cypher_query", {"query": cypher, "params": params})
    assert written.rows == asked.rows == expected != [], written.text + asked.text


@pytest.mark.parametrize(
    "query",
    [
        "CREATE (:A)",
        "LOAD CSV FROM 'file:///absent.csv' AS r RETURN r",
        "LOAD CSV FROM 'file:///absent.csv' AS r RETURN r ORDER BY r NULLS LAST",
        "MATCH (n) SET n.x = 1 RETURN count(n) AS c HAVING c > 0",
        "SHOW INDEXES",
        "CALL db.cdc.enable()",
        "CALL dbms.procedures()",
        "RETURN 1; CREATE (:A)",
    ],
)
def test_cypher_query_only_reads(dialect, connect, query):
    graph = connect(dialect)
    assert graph.call("cypher_query", {"query": query}).error.code in (
        "refused",
        "invalid-arguments",
    )
    assert graph.execute("MATCH (n) RETURN count(n) AS n") == [{"n": 0}]


def test_the_overview_is_of_the_live_graph(dialect, connect):
    graph = connect(dialect)
    assert graph.call("graph_overview").text == "The graph has no labelled nodes."
    graph.execute("""
        CREATE (a:Person {name: 'A', born: date('1990-01-02')}), (:Person {score: 1.5})
        CREATE (a)-[:`LIVES IN` {type: 'x'}]->(:Town {seen: datetime()})
    """)
    nodes, town, _, lives = graph.call("graph_overview").text.splitlines()[1:]
    assert nodes == "Person {born: date, name, score: float} - 2 node(s)"
    assert town == "Town {seen: datetime} - 1 node(s)"
    assert lives == "LIVES IN (Person -> Town) {type} - 1 relationship(s)"

    graph.execute("CREATE " + ", ".join(f"(:Kind{n} {{a: 1}})" for n in range(20)))
    assert graph.call("graph_overview").text.startswith("Labels: Kind0, ")
    assert town in graph.call("graph_overview", {"types": ["town"]}).text
    assert "Town" in graph.call("graph_overview", {"types": ["Twon"]}).error.message
    query = "MATCH (p:Person) WHERE p.name != $name RETURN p.name AS name"
    assert graph.cypher_query(query, params={"name": "B"}) == [{"name": "A"}]


def test_a_declared_schema_is_the_overview_and_needs_no_database(build, tmp_path):
    package = build("""
        overview_prefix: Start here.
        nodes: {A: {properties: {shown: int, secret: {hidden: true}}}}
        tools: [{bundled: cypher_query, hidden: true}, {bundled: ping, rename: alive}]
    """)
    with package.connect(tmp_path / "absent.kgl") as graph:
        lines = graph.call("graph_overview").text.splitlines()
        assert (lines[0], lines[-1]) == ("Start here.", "A {shown: integer}")
        assert graph.call("alive").text == "pong"
        assert graph.alive(message="hi")[0].message == "hi"


def test_what_is_more_than_a_statement_needs_a_connection(court):
    assert (
        court.handle_tool_call("cypher_query", {"query": "RETURN 1"})[0] == "RETURN 1"
    )
    for name, arguments in [
        ("graph_overview", {}),
        ("export_statute_use", {}),
        ("cypher_query", {"query": "RETURN 1 FORMAT CSV"}),
        ("grep", {"pattern": "x"}),
    ]:
        with pytest.raises(court.ToolError) as raised:
            court.handle_tool_call(name, arguments)
        assert raised.value.code == "needs-connection"
