import json

import pytest

from tests.compare.graphs import DATA, SCHEMA
from tests.support.packages import package

ANN = "MATCH (ann:Person {born: 1950}) "
# Each change behind the manifest's back, with the code and words that report it.
CHANGES = [
    (ANN + "SET ann.tags = [1]", "type-mismatch", "list<integer> in 1 Person node"),
    ("MATCH ()-[r:SAW]->() SET r.stars = 'x'", "type-mismatch", "2 SAW relationships"),
    ("CREATE (:Seat {row: 9})", "missing-property", "place is required"),
    ("CREATE (:Director {prizes: 1})", "missing-label", "Person is absent"),
    ("CREATE (:Studio)", "undeclared-label", "1 Studio node"),
    (ANN + "SET ann.shoe = 9", "undeclared-property", "shoe"),
    ("MATCH ()-[r:DIRECTED]->() SET r.fee = 1", "undeclared-property", "fee"),
    (ANN + "CREATE (ann)-[:HATES]->(ann)", "undeclared-relationship", "HATES"),
    (
        ANN + "CREATE (ann)-[:DIRECTED]->(ann)",
        "wrong-endpoints",
        "(:Person)-[:DIRECTED]->(:Person)",
    ),
    ("DROP CONSTRAINT person_email", "missing-constraint", "Person(email)"),
    ("DROP INDEX plots", "missing-index", "fulltext index plots"),
    ("DROP INDEX similar", "wrong-index", "similar on Film(good) is not the vector"),
    ("CREATE INDEX similar FOR (n:Film) ON (n.good)", None, None),
    ("DROP INDEX by_birth", "missing-index", "Person(born)"),
    ("CREATE INDEX by_day FOR (n:Film) ON (n.out)", "undeclared-index", "by_day"),
    (
        "CREATE CONSTRAINT one_score FOR (n:Film) REQUIRE n.score IS UNIQUE",
        "undeclared-constraint",
        "one_score",
    ),
]


def found(site, *options):
    status = site.verify("--format", "json", *options)
    return status, json.loads(site.out)


def test_it_is_clean_until_the_graph_changes(site):
    site.run(DATA, *SCHEMA)
    lines = site.init().split("\n")
    site.keep_one_tool()
    assert found(site) == (0, [])
    site.run(*(cypher for cypher, _, _ in CHANGES))
    status, diagnostics = found(site)
    expected = [(code, says) for _, code, says in CHANGES if code]
    assert status == 1 and len(diagnostics) == len(expected), site.out
    for code, says in expected:
        (match,) = [
            d for d in diagnostics if d["code"] == code and says in d["message"]
        ]
        assert match["severity"] == "error"
        if says == "Person(born)":
            assert lines[match["line"] - 1].strip().startswith("born:")


def test_a_manifest_may_show_only_part_of_the_graph(site):
    site.run("CREATE (:A {x: 1, private: 2})-[:R]->(:B)")
    site.manifest.write_text("nodes: {A: {properties: {x: float, y: date}}, C: {}}")
    assert site.verify() == 1
    status, diagnostics = found(site, "--allow-undeclared")
    assert status == 0 and {d["severity"] for d in diagnostics} == {"warning"}
    assert sorted(d["code"] for d in diagnostics) == [
        "undeclared-label",
        "undeclared-property",
        "undeclared-relationship",
        "unused-label",
        "unused-property",
    ]
    site.verify("--format", "github")
    assert site.out.startswith("::") and "title=undeclared-label::" in site.out


VALUES = """
nodes:
  A:
    properties:
      kind: {type: string, enum: [a, b]}
      days: {type: list<date>, enum: [2020-01-01]}
      size: {type: integer, minimum: 0, maximum: 9, required: true}
      e: {type: vector, dimensions: 2}
generate: []
tools: [{name: t, cypher: RETURN 1 AS one}]
"""


def test_values_outside_what_is_declared(site):
    site.manifest.write_text(VALUES)
    site.run(
        "CREATE (:A {kind: 'a', days: [date('2020-01-01')], size: 9, e: [1.0, 0.5]})"
    )
    before = found(site)[1]
    assert {d["code"] for d in before} <= {"missing-index"}
    site.run(
        "CREATE (:A {kind: 'Secret', days: [date('2021-01-01')], size: -1, e: [1.0]})"
    )
    messages = [d["message"].split(";")[0] for d in found(site)[1] if d not in before]
    assert messages == [
        "kind is outside its enum in 1 A node",
        "days is outside its enum in 1 A node",
        "size is outside its range in 1 A node",
        "A.e is declared with 2 dimensions, but some have 1",
    ]


EVERY_TYPE = {
    "string": "a",
    "integer": 1,
    "float": 2,
    "boolean": True,
    "date": "2020-01-02",
    "datetime": "2020-01-02T03:04:05+01:00",
    "local_datetime": "2020-01-02T03:04:05",
    "time": "03:04:05+01:00",
    "local_time": "03:04:05",
    "duration": "P1M2DT3S",
    "point": {"x": 1.0, "y": 2.0},
    "list<date>": ["2020-01-02"],
    "list<duration>": ["P1M", "P1D"],
}


@pytest.mark.parametrize("site", ["kglite", "neo4j"], indirect=True)
def test_what_the_tools_write_is_no_drift(site):
    names = {f"p{index}": kind for index, kind in enumerate(EVERY_TYPE)}
    nodes = {"A": {"key": "p0", "properties": names}}
    text = json.dumps({"nodes": nodes, "generate": ["create_node"]})
    with package(text).connect(site.address) as graph:
        graph.setup()
        values = {name: EVERY_TYPE[kind] for name, kind in names.items()}
        result = graph.call("create_node", {"label": "A", "properties": values})
        assert result.ok, result.text
    site.manifest.write_text(text)
    assert found(site) == (0, [])


STATEMENTS = """
nodes:
  A: {key: k, properties: {k: integer, name: string}}
relationships:
  R: {from: A, to: A, properties: {w: float}}
generate: [read, write, delete]
tools:
  - {name: wipe, cypher: "MATCH (a:A) DETACH DELETE a", writes: true}
  - {name: some, cypher: "MATCH (a:A) WHERE a.k > $k RETURN a.name AS name LIMIT $n"}
  - {name: plug_in, cypher: "RETURN acme.rank(1) AS score"}
  - {name: dynamic, cypher: "MATCH ()-[r:$($kind)]->() RETURN count(r) AS total"}
"""


@pytest.mark.parametrize("site", ["kglite", "neo4j"], indirect=True)
def test_statements_are_explained_and_never_run(site):
    site.manifest.write_text(STATEMENTS)
    site.run(
        "CREATE (a:A {k: 1, name: 'x'})-[:R {w: 0.5}]->(a)",
        "CREATE CONSTRAINT FOR (a:A) REQUIRE a.k IS UNIQUE",
    )
    status, diagnostics = found(site)
    reported = [(d["code"], d["tool"], d["line"]) for d in diagnostics]
    refused = ("plug_in", 10) if site.kind == "neo4j" else ("dynamic", 11)
    assert (status, reported) == (1, [("refused", *refused)]), site.out
    assert "R:" in site.init("--force")


@pytest.mark.parametrize("site", ["kglite"], indirect=True)
def test_a_faulty_manifest_needs_no_database(site):
    site.manifest.write_text("nodes: {A: {key: x}}")
    assert site.verify() == 1 and "unknown-property" in site.out
