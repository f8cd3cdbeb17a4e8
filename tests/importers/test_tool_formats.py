import pytest

from kggen.compiler import compile_manifest
from kggen.runtime.errors import ToolError

OLD = """
sources:
  g: {kind: neo4j, uri: "bolt://db.example", user: neo4j, password: hunter2}
tools:
  by_year:
    kind: neo4j-cypher
    source: g
    description: Films of a year.
    statement: |
      MATCH (m:Movie) WHERE m.released = $year AND m.owner = $user\x20
      AND m.kind = $kind AND m.code =~ $code AND m.tag IN $tags AND m.x = $extra.x
      RETURN m.title AS title LIMIT ${ROWS:10}
    parameters:
      - {name: year, type: integer, description: Year., minValue: 1888, default: 1999}
      - {name: user, type: string, authServices: [{name: google, field: sub}]}
      - {name: kind, type: string, allowedValues: [yes, no, 2020-01-01], required: false}
      - {name: code, type: string, allowedValues: ["A.*", B], excludedValues: [AX]}
      - {name: tags, type: array, items: {name: tag, type: string, description: A tag.}}
      - {name: extra, type: map, valueType: float}
      - {name: spare, type: string}
  add:
    kind: neo4j-cypher
    source: g
    authRequired: [google]
    statement: "CREATE (:Movie)"
  sql: {kind: postgres-sql, source: pg, statement: SELECT 1}
  free: {kind: neo4j-cypher, source: g, statement: "${SECRET_QUERY}"}
  raw: {kind: neo4j-execute-cypher, source: g}
toolsets:
  all: [by_year, sql, raw]
  other: [sql]
"""

FLAT = """\
kind: source
name: g
type: neo4j
password: hunter2
---
kind: tool
name: titles
type: neo4j-cypher
source: g
description: All titles.
statement: MATCH (m:Movie) RETURN m.title AS title
---
kind: tool
name: schema
type: neo4j-schema
source: g
---
kind: group
name: browse
tools: [titles, schema]
---
"""


def test_toolbox_parameters(imported):
    tool = imported(OLD).tools["by_year"]
    assert tool["cypher"].endswith("LIMIT 10\n") and " \n" not in tool["cypher"]
    assert tool["bound"] == ["user"]
    assert tool["parameters"]["required"] == ["user", "code", "tags", "extra"]
    year = {"type": "integer", "description": "Year.", "default": 1999, "minimum": 1888}
    assert tool["parameters"]["properties"] == {
        "year": year,
        "user": {"type": "string"},
        "kind": {"type": "string", "enum": ["yes", "no", "2020-01-01"]},
        "code": {"type": "string", "pattern": "^(?:A.*|B)$"},
        "tags": {"type": "array", "items": {"type": "string", "description": "A tag."}},
        "extra": {"type": "object", "additionalProperties": {"type": "number"}},
    }


def test_toolbox_names_what_it_leaves_behind(imported):
    result = imported(OLD)
    assert list(result.tools) == ["by_year", "add"]
    assert result.tools["add"]["writes"] is True
    assert "writes" not in result.tools["by_year"]
    for lost in ("postgres-sql", "SECRET_QUERY", "excludedValues", "spare", "google"):
        assert lost in result.notes
    assert "hunter2" not in result.text and "db.example" not in result.text


def test_bound_parameters_switch_off_the_default_tools(imported):
    result = imported({"node_props": {"Movie": []}}, OLD)
    assert "read" not in result.data["generate"]


def test_flat_toolbox_alone_and_with_a_schema(imported):
    alone = imported(FLAT)
    assert alone.data["toolsets"] == {"browse": ["titles"]}
    assert "get_graph_schema: it needs `nodes`" in alone.notes
    assert "hunter2" not in alone.text
    joined = imported({"node_props": {"Movie": ["title"]}}, FLAT)
    assert list(joined.nodes) == ["Movie"] and list(joined.tools) == ["titles"]
    assert joined.data["toolsets"] == {"browse": ["titles", "get_graph_schema"]}


@pytest.mark.parametrize(
    "name, becomes",
    [("search_nodes", "search_nodes_2"), ("close", "close_2"), ("a.b c", "a_b_c")],
)
def test_a_name_that_cannot_stay(imported, name, becomes):
    schema = {"node_props": {"Movie": ["title"]}}
    result = imported(schema, FLAT.replace("titles", name))
    assert list(result.tools) == [becomes] and becomes in result.notes
    assert result.data["toolsets"]["browse"][0] == becomes
    assert compile_manifest(result.path).diagnostics == []


def test_toolsets_in_a_file_of_their_own(imported):
    result = imported(FLAT, "toolsets: {few: [titles]}")
    assert result.data["toolsets"]["few"] == ["titles"]


def test_a_fault_in_a_later_document_has_its_line(imported):
    broken = FLAT.replace("description: All titles.", "parameters: 3")
    with pytest.raises(ToolError, match=r"source0:10: .*parameters: .* valid list"):
        imported(broken)


DOMAIN = """
inherits: _base
domain: {id: zoo, name: Zoo, emoji: x}
entity_types:
  - label: Animal
    color: red
    properties:
      - {name: chip, type: string, unique: true}
      - {name: tag, type: string, required: true, unique: true}
      - {name: tame, type: string, enum: [yes, no], default: no}
      - {name: fed, type: date, enum: [2024-01-01, 2024-01-02]}
      - {name: legs, type: integer, default: many}
  - label: Person
    properties: [{name: nick, type: string}]
relationships:
  - {type: WORKS_FOR, source: Person, target: Animal}
agent_tools:
  - name: fed_since
    description: Animals fed since a day.
    cypher: MATCH (a:Animal) WHERE a.fed >= $day RETURN a LIMIT $rows
    parameters:
      - {name: day, type: date}
      - {name: rows, type: integer, default: 5}
  - {name: unfinished, description: To do.}
system_prompt: You keep a zoo.
"""


def test_context_graph(imported):
    result = imported(DOMAIN)
    assert (result.data["name"], result.data["instructions"]) == (
        "Zoo",
        "You keep a zoo.",
    )
    assert result.nodes["Animal"] == {
        "key": "tag",
        "properties": {
            "tag": "string",
            "chip": {"type": "string", "unique": True},
            "tame": {"type": "string", "default": "no", "enum": ["yes", "no"]},
            "fed": {"type": "date", "enum": ["2024-01-01", "2024-01-02"]},
            "legs": "integer",
        },
    }
    assert result.nodes["Person"] == {"properties": {"nick": "string"}}
    assert result.nodes["Location"]["properties"]["latitude"] == "float"
    assert result.relationships["WORKS_FOR"] == {"from": "Person", "to": "Animal"}
    assert result.tools["fed_since"]["parameters"]["properties"] == {
        "day": {"type": "string", "format": "date"},
        "rows": {"type": "integer", "default": 5},
    }
    for lost in ("unfinished", "color", "Animal.legs", "standard base"):
        assert lost in result.notes


def test_context_graph_inherits_from_the_file_beside_it(imported, saved):
    saved("base_entity_types: {Cage: {base_properties: [{name: size}]}}", "_base.yaml")
    assert list(imported(DOMAIN).nodes) == ["Cage", "Animal", "Person"]
    with pytest.raises(ToolError, match=r":2: inherits: there is no farm\.yaml"):
        imported(DOMAIN.replace("_base", "../farm"))


def test_as_windows_saves_it(imported):
    text = DOMAIN.replace("Animal", "Bête")
    clean = imported(text).data
    assert imported("\ufeff" + text.replace("\n", "\r\n")).data == clean
    assert "Bête" in clean["nodes"]


def test_imported_tools_compile(imported):
    embedding = """
tools:
  near:
    kind: neo4j-cypher
    description: Near a text.
    statement: CALL db.index.vector.queryNodes('v', 5, $q) YIELD score RETURN score
    parameters: [{name: q, type: string, embeddedBy: gemini}]
"""
    for sources in ([OLD, embedding], [DOMAIN]):
        diagnostics = compile_manifest(imported(*sources).path).diagnostics
        assert [d.message for d in diagnostics if d.severity == "error"] == []
