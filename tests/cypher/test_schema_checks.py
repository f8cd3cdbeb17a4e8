import pytest

from kggen.cypher.analysis import analyze
from kggen.cypher.problems import render
from tests.cypher.films import SCHEMA, problems

M, P = "MATCH (m:Movie) ", "MATCH (p:Person) "
WRONG = {
    "unknown-label": [
        ("MATCH (m:Moive) RETURN m.anything", "Moive"),
        (M + "WHERE m:Film OR m:Movie RETURN m", "Film"),
        (M + "SET m:Seen", "Seen"),
    ],
    "unknown-relationship": [(P + "MATCH (p)-[r:ACTS_IN]->() RETURN r.x", "ACTS_IN")],
    "unknown-property": [
        (M + "RETURN m.name", "name"),
        (M + "RETURN m {.name}", "name"),
        (M + "RETURN m['name']", "'name'"),
        ("MATCH (m:Movie {name: 'x'}) RETURN m", "name"),
        (M + "WITH m AS film RETURN film.name", "name"),
        (M + "WITH collect(m) AS all UNWIND all AS x RETURN x.name", "name"),
        (M + "WITH collect({m: m}) AS rows RETURN [r IN rows | r.m.name]", "name"),
        (M + "CALL (m) { RETURN m.name AS x } RETURN x", "name"),
        ("CALL () { MATCH (m:Movie) RETURN m } RETURN m.name", "name"),
        ("MATCH (:Person)-[:ACTED_IN]->(m) RETURN m.name", "name"),
        ("MATCH (m) WHERE m:Movie RETURN m.name", "name"),
        ("MATCH ()-[r:ACTED_IN]->() RETURN endNode(r).name", "name"),
        ("MATCH ()-[r:ACTED_IN*]->() RETURN [x IN r | x.role]", "role"),
        ("MATCH (n) RETURN n.nowhere", "nowhere"),
        (M + "SET m.name = 'x'", "name"),
        (M + "SET m += {name: 'x'}", "name"),
        (M + "REMOVE m.name", "name"),
    ],
    "wrong-direction": [
        (M + "MATCH (m)-[:ACTED_IN]->(:Person) RETURN m", "-[:ACTED_IN]->"),
        (M + "MATCH (m)-->(:Person) RETURN m", "-->"),
        (M + "WHERE NOT (m)-[:DIRECTED]->() RETURN m", "-[:DIRECTED]->"),
        ("MATCH (:Director)<-[:ACTED_IN]-() RETURN 1", "<-[:ACTED_IN]-"),
        (M + "MATCH (m)-[:ACTED_IN*1..2]->(:Person) RETURN m", "-[:ACTED_IN*1..2]->"),
        ("MATCH ((:Movie)-[:ACTED_IN]->(:Person))+ RETURN 1", "-[:ACTED_IN]->"),
        (M + P + "MERGE (m)-[:ACTED_IN]->(p)", "-[:ACTED_IN]->"),
    ],
    "wrong-endpoints": [
        ("MATCH (:Studio)-[:ACTED_IN]-(:Movie) RETURN 1", "-[:ACTED_IN]-"),
        ("MATCH (:Person)-[:FOLLOWS]->(:Movie) RETURN 1", "-[:FOLLOWS]->"),
    ],
    "type-mismatch": [
        (M + "WHERE m.opened > '2020-01-01' RETURN m", "'2020-01-01'"),
        (M + "WHERE date() < m.updated RETURN m", "date()"),
        ("MATCH (m:Movie {released: '1999'}) RETURN m", "'1999'"),
        (M + "WHERE m.released IN ['1999'] RETURN m", "'1999'"),
        (M + "WHERE m.formats CONTAINS '3D' RETURN m", "m.formats"),
        (M + "WHERE m.formats = '3D' RETURN m", "'3D'"),
        (M + "RETURN m.released.year", "year"),
        (M + "RETURN m.opened.hour", "hour"),
        (M + "RETURN avg(m.title)", "m.title"),
        (M + "SET m.released = 1.5", "1.5"),
        (M + "WHERE m.title = $x AND m.released = $x RETURN m", "$x"),
    ],
    "not-in-enum": [
        (M + "WHERE m.rating = 'pg' RETURN m", "'pg'"),
        (M + "WHERE m.rating IN ['G', 'X'] RETURN m", "'X'"),
        (M + "WHERE '4D' IN m.formats RETURN m", "'4D'"),
        (M + "RETURN CASE m.rating WHEN 'X' THEN 1 END", "'X'"),
        (M + "SET m.formats = ['4D']", "'4D'"),
        ("CREATE (:Movie {rating: 'X'})", "'X'"),
    ],
    "hidden-property": [
        (P + "RETURN properties(p)", "properties(p)"),
        (P + "RETURN p {.*}", "p {.*}"),
        (P + "RETURN p[$key]", "p[$key]"),
        (P + "RETURN p['email']", "p['email']"),
        (P + "SET p[$key] = 1", "p[$key]"),
        ("MATCH (d:Director) RETURN d {.*}", "d {.*}"),
        ("MATCH (n) RETURN n {.*}", "n {.*}"),
        ("MATCH ()-[r:PAID]->() RETURN r {.*}", "r {.*}"),
        ("MATCH p = ()--() RETURN [n IN nodes(p) | n {.*}]", "n {.*}"),
        (M + P + "UNWIND [m, p, 1] AS x RETURN x[$key]", "x[$key]"),
        (P + "WITH {p: p} AS row RETURN properties(row[$k])", "properties(row[$k])"),
        ("CALL apoc.x.y() YIELD node RETURN node {.*}", "node {.*}"),
    ],
}


@pytest.mark.parametrize(
    ("code", "text", "at"),
    [(code, *case) for code, cases in WRONG.items() for case in cases],
)
def test_fault_is_reported_once_at_its_place(code, text, at):
    assert problems(text) == [(code, at)]


@pytest.mark.parametrize(
    "text",
    [
        "MATCH (d:Director)-[:ACTED_IN]->(m) RETURN d.name, m.title",
        P + "MATCH (p)-[:DIRECTED]->() RETURN p.style",
        "MATCH (n:Person|Movie) RETURN n.title, n.born",
        "MATCH (n:!Person) RETURN n.title",
        "MATCH (n:Movie:Studio) RETURN n.title, n.name",
        "MATCH (:Person)-[:FOLLOWS]->(x) RETURN x.name, x.born",
        "MATCH (:Movie)-[:ACTED_IN]-(p) RETURN p.born",
        "MATCH (:Person)-[:ACTED_IN|FOLLOWS]->(:Movie) RETURN 1",
        "MATCH (:Movie)-[:ACTED_IN*0..1]->(m) RETURN m.title",
        "MATCH (:Person)-[:ACTED_IN*2]-(p:Person) RETURN p",
        "MATCH (n) OPTIONAL MATCH (n)-[:ACTED_IN]->() RETURN n.title",
        "MATCH (n) WHERE NOT (n)-[:ACTED_IN]->() RETURN n.title",
        "MATCH (n) WHERE n:Movie OR n.born > 1 RETURN n.name",
        M + "WITH m.title AS m MATCH (x:Movie {title: m}) RETURN x",
        M + "SET m:Studio RETURN m.name",
        M + "SET m._lock = true REMOVE m._lock",
        M + "WHERE m.score > 3 AND m.released < 1999.5 SET m.score = 4",
        M + "WHERE m.rating < 'X' AND toLower(m.rating) = 'pg' RETURN m",
        M + "WHERE m.opened.year = m.released AND date(m.updated) > m.opened RETURN m",
        M + "WHERE m.title = $x OR m.released = $x RETURN m",
        M + "RETURN properties(m), m {.*}, m[$key], m.formats[$i], m.embedding[0]",
        P + "RETURN p, p.email, p {.name} AS q, p['name'], keys(p), $map[p.name]",
        "MATCH (:Person)-[:ACTED_IN]->(m) RETURN m {.*}",
        "UNWIND $rows AS row RETURN row[$key], properties(row)",
    ],
)
def test_no_false_alarm(text):
    assert problems(text) == []


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "MATCH (m:movie)\nRETURN m",
            "line 1, column 10: there is no label `movie`. Did you mean `Movie`?",
        ),
        (
            M + "\nRETURN m.titel",
            "line 2, column 10: Movie has no property `titel`. Did you mean `title`?",
        ),
        (P + "RETURN p.emial", "It has: name, born, style."),
        (
            M + "MATCH (m)-[:DIRECTED]->(d:Director) RETURN d",
            "(:Director)-[:DIRECTED]->(:Movie).",
        ),
        (M + "WHERE m.opened > '2020' RETURN m", "Convert it with date()."),
        (M + "RETURN toLowr(m.title)", "Did you mean `toLower`?"),
        (M + "RETRUN m", "Did you mean `RETURN`?"),
    ],
)
def test_suggestion(text, said):
    (problem,) = analyze(text, SCHEMA).problems
    assert render(problem, text).endswith(said)


def test_names_are_not_checked_without_a_schema():
    assert (
        analyze("MATCH (a:X)-[r:Y]->() RETURN a.b, properties(r)", None).problems == ()
    )


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("CREATE (:Director {name: 'a'})", [("invalid-pattern", "Director")]),
        ("MERGE (:Director:Person)", [("not-portable", "Director:Person")]),
        ("CREATE (:Person:Director {name: 'a'})", []),
        ("MATCH (m {title: '$title'}) RETURN m", [("unused-parameter", "'$title'")]),
        ("MATCH (m) RETURN m ORDER BY $by", [("unused-parameter", "$by")]),
    ],
)
def test_what_runs_but_does_not_do_what_it_seems_to(text, found):
    assert problems(text) == found
