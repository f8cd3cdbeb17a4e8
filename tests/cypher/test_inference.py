import pytest

from kggen.cypher.schema import Property
from kggen.cypher.types import Type, parse_type
from tests.cypher.films import SCHEMA, analyze, checked, problems, shown

BOTH = "MATCH (p:Person)-[r:ACTED_IN]->(m:Movie) "


def parameter(rest, **options):
    ending = "" if "RETURN" in rest or "SET" in rest else " RETURN m"
    return checked(BOTH + rest + ending, **options).parameters["x"]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("WHERE m.released = $x", "integer"),
        ("WHERE $x < m.score", "float"),
        ("WHERE m.opened >= $x", "date"),
        ("WHERE m.opened >= date($x)", "date"),
        ("WHERE $x = '' OR m.opened >= date($x)", "string"),
        ("WHERE m.opened > date() - duration({days: $x})", "integer"),
        ("WHERE m.opened + $x > date()", "duration"),
        ("WHERE m.opened > $x - duration('P1D')", "date"),
        ("WHERE duration.between(m.updated, $x).days > 1", "datetime"),
        ("WHERE m.opened.year = $x", "integer"),
        ("WHERE m.released > p.born + $x", "integer"),
        ("WHERE m.title IN $x", "list<string>"),
        ("WHERE size($x) = 0 OR m.released IN $x", "list<integer>"),
        ("WHERE m.title IN [$x, $y]", "string"),
        ("WHERE $x IN r.roles", "string"),
        ("WHERE any(t IN $x WHERE m.title CONTAINS t)", "list<string>"),
        ("WHERE toLower(m.title) CONTAINS toLower($x)", "string"),
        ("WHERE $x IS NULL OR m.released = $x", "integer?"),
        ("WHERE m.released > coalesce($x, 0)", "integer?"),
        ("WHERE $x OR m.released > 1", "boolean"),
        ("WHERE m.title = $x OR m.released = $x", "any"),
        (
            "WHERE m.title = $x.title AND ($x.year IS NULL OR m.released = $x.year)",
            "{title: string, year: integer?}",
        ),
        ("WHERE vector.similarity.cosine(m.embedding, $x) > 0.5", "vector"),
        ("WITH m, count(*) AS n WHERE n > $x", "integer"),
        ("WITH m, $x AS wanted WHERE m.title = wanted", "string"),
        ("UNWIND $x AS t MATCH (:Movie {title: t})", "list<string>"),
        (
            "UNWIND $x AS row MERGE (q:Person {name: row.name}) SET q.born = row.born",
            "list<{name: string, born: integer}>",
        ),
        (
            "UNWIND $x AS row MATCH (q:Movie {title: row.title}) RETURN row[$key]",
            "list<map>",
        ),
        ("SET p += $x", "{name: string?, born: integer?}"),
        ("CREATE (:Person $x) RETURN m", "{name: string, born: integer?}"),
        ("SET m.formats = $x", "list<string>"),
        ("RETURN m LIMIT toInteger($x)", "integer"),
        ("RETURN m SKIP $x * 10", "integer"),
        ("RETURN m.score * $x", "number"),
        ("RETURN CASE $x WHEN 'a' THEN 1 END", "string"),
        ("CALL db.index.vector.queryNodes('i', 3, $x) YIELD node", "list<float>"),
        ("RETURN $x", "any"),
    ],
)
def test_parameter_type(rest, expected):
    assert shown(parameter(rest)) == expected


RATINGS = ("G", "PG", "R")
RATING = {"description": "Age rating."}
BORN = {"description": "Birth year."}
YEARS = BORN | {"minimum": 1800, "maximum": 2100}


@pytest.mark.parametrize(
    ("rest", "facts"),
    [
        ("WHERE m.rating = $x", RATING | {"enum": RATINGS}),
        ("WHERE $x IS NULL OR m.rating = $x", RATING | {"enum": RATINGS}),
        ("WHERE m.rating = coalesce($x, m.rating)", RATING | {"enum": RATINGS}),
        ("WHERE m.rating = $x OR $x = 'all'", RATING | {"enum": (*RATINGS, "all")}),
        ("WHERE m.rating = $x OR m.title CONTAINS $x", RATING),
        ("WHERE m.rating STARTS WITH $x", RATING),
        ("WHERE toLower(m.rating) = toLower($x)", RATING),
        ("WHERE m.title CONTAINS $x SET m.rating = $x", {"enum": RATINGS} | RATING),
        ("WHERE p.name = $x", {"description": "Full name.", "max_length": 80}),
        ("WHERE p.born = $x", YEARS),
        ("WHERE p.born >= $x", YEARS),
        ("WHERE p.born > $x", BORN),
        ("WHERE p.born = $x OR $x = 0", BORN),
        ("SET p.born = $x", YEARS),
        ("RETURN m LIMIT $x", {"minimum": 1}),
        ("RETURN m SKIP $x", {"minimum": 0}),
    ],
)
def test_parameter_constraints(rest, facts):
    value = parameter(rest)
    assert value.source == Property(value.kind, **facts)


def test_list_parameter_has_the_enum_on_its_elements():
    value = parameter("WHERE m.rating IN $x")
    assert (value.source.enum, value.element.source.enum) == ((), RATINGS)


def test_special_values_alone_are_no_enum():
    assert parameter("WHERE $x = 'a' OR $x = 'b'").source is None


def test_parameters_keep_their_order_and_roles():
    found = checked(BOTH + "WHERE m.title = $z RETURN m SKIP $a LIMIT coalesce($m, 5)")
    roles = [(name, value.role) for name, value in found.parameters.items()]
    assert roles == [("z", None), ("a", "offset"), ("m", "limit")]


def test_declared_type_wins_and_is_filled_in():
    own = Property("float", minimum=0)
    value = parameter(
        "WHERE p.born > $x", declared={"x": Type("float", True, source=own)}
    )
    assert (shown(value), value.source) == ("float?", own)
    value = parameter("WHERE m.title IN $x", declared={"x": parse_type("list<any>")})
    assert shown(value) == "list<string>"


@pytest.mark.parametrize(
    ("rest", "declared", "code"),
    [
        ("WHERE m.released = $x RETURN m", Type("string"), "type-mismatch"),
        ("WHERE m.opened > $x RETURN m", Type("string"), "type-mismatch"),
        ("WHERE m.title IN $x RETURN m", Type("string"), "type-mismatch"),
        ("WHERE m.title IN $x RETURN m", parse_type("list<integer>"), "type-mismatch"),
        ("RETURN m LIMIT $x", Type("string"), "type-mismatch"),
        (
            "SET m.rating = $x",
            Type("string", source=Property("string", enum=("X",))),
            "not-in-enum",
        ),
    ],
)
def test_declared_type_is_checked(rest, declared, code):
    assert [found for found, _ in problems(BOTH + rest, declared={"x": declared})] == [
        code
    ]


def test_unused_parameter_is_an_error_only_beside_an_undeclared_one():
    declared = {"year": Type("integer")}
    (unused,) = analyze("RETURN 1", SCHEMA, declared=declared).problems
    (typo,) = analyze("RETURN $a, $yaer", SCHEMA, declared=declared).problems
    assert (unused.code, unused.severity) == ("unused-parameter", "warning")
    assert (typo.code, typo.severity, typo.start) == ("unused-parameter", "error", 11)


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        (
            "RETURN m.title, p.born, r.roles, m, r",
            "string integer? list<string>? Movie ACTED_IN",
        ),
        ("RETURN p.style, m.opened.year, m.embedding", "string? integer? vector?"),
        (
            "OPTIONAL MATCH (m)<-[:DIRECTED]-(d) RETURN d, d.name, m.title",
            "Director? string? string",
        ),
        (
            "OPTIONAL MATCH (p)-->(s:Studio) WITH s WHERE s IS NOT NULL RETURN s.name",
            "string",
        ),
        (
            "OPTIONAL MATCH (p)-->(s:Studio) RETURN s {.name}, collect(s.name)",
            "{name: string}? list<string>",
        ),
        (
            "RETURN count(*), sum(m.released), avg(m.released), max(m.title)",
            "integer integer float? string?",
        ),
        ("RETURN p, min(m.released), min(m.score)", "Person integer float?"),
        (
            "RETURN m.released / 2, m.released * 1.0, m.title + '!', m.released > 1",
            "integer float string boolean",
        ),
        (
            "RETURN coalesce(p.born, 0), coalesce(m.score, 0), toInteger(m.title)",
            "integer number integer?",
        ),
        (
            "RETURN CASE WHEN true THEN 1 END, CASE WHEN true THEN 1 ELSE 'a' END",
            "integer? any",
        ),
        (
            "RETURN [(p)-[:FOLLOWS]->(x) | x.name], r.roles[0], head([1])",
            "list<string> string? integer?",
        ),
        (
            "RETURN COUNT { (p)--() }, EXISTS { (p)--() }, COLLECT { RETURN p.born }",
            "integer boolean list<integer?>",
        ),
        (
            "RETURN reduce(s = 0, x IN [1.5] | s + x), m.opened + duration('P1D')",
            "number date?",
        ),
        ("OPTIONAL CALL (m) { RETURN m.title AS t } RETURN t", "string?"),
        ("RETURN m.title AS a UNION RETURN null AS a", "string?"),
        ("MATCH path = (p) ((a:Person)-->())+ RETURN path, a", "path list<Person>"),
        ("WITH m, $x AS x WHERE m.released = x RETURN x, x + 1", "integer integer"),
    ],
)
def test_column_types(rest, expected):
    columns = checked(BOTH + rest).columns
    assert " ".join(shown(column.type) for column in columns) == expected


@pytest.mark.parametrize(
    ("change", "optional"),
    [
        ("ON CREATE SET p.born = $row.born", True),
        ("SET p.born = coalesce($row.born, p.born)", True),
        ("SET p.born = $row.born", False),
        ("SET p += {born: $row.born}", False),
    ],
)
def test_leaving_a_field_out_never_erases_a_value(change, optional):
    row = checked(f"MERGE (p:Person {{name: 'a'}}) {change}").parameters["row"]
    assert dict(row.fields)["born"].nullable == optional
