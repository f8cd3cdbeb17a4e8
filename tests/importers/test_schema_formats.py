import pytest

from kggen.importers.spelling import loose_type


def props(*pairs):
    return [{"property": name, "type": kind} for name, kind in pairs]


def test_langchain(imported):
    unique = {"type": "UNIQUENESS", "entityType": "NODE", "labelsOrTypes": ["Book"]}
    sized = {"type": "LIST", "min_size": 384, "max_size": 384}
    result = imported(
        {
            "node_props": {
                "Book": [
                    {"property": "title", "type": "STRING", "values": ["Secret Diary"]},
                    *props(("isbn", "STRING"), ("seen", "DATE_TIME"), ("tags", "LIST")),
                    {"property": "v", **sized},
                    {"property": "embedding", "type": "LIST"},
                ],
                "Shelf": None,
            },
            "rel_props": {"ON": props(("slot", "INTEGER")), "LOST": []},
            "relationships": [
                {"start": "Book", "type": "ON", "end": "Shelf"},
                "(:Book)-[:ON]->(:`Side Table`)",
            ],
            "metadata": {
                "constraint": [{**unique, "properties": ["isbn"]}],
                "index": [
                    {"label": "Book", "properties": ["isbn"], "type": "RANGE"},
                    {"label": "Book", "properties": ["title"], "type": "RANGE"},
                    {"label": "Book", "properties": ["title", "seen"], "type": "RANGE"},
                ],
            },
        }
    )
    assert result.nodes["Book"] == {
        "key": "isbn",
        "properties": {
            "isbn": "string",
            "title": {"type": "string", "index": True},
            "seen": "datetime",
            "tags": "list<any>",
            "v": {"type": "vector", "dimensions": 384},
            "embedding": {"type": "list<float>", "hidden": True},
        },
    }
    assert result.relationships == {
        "ON": {
            "pairs": [["Book", "Shelf"], ["Book", "Side Table"]],
            "properties": {"slot": "integer"},
        }
    }
    assert "Secret" not in result.text
    for lost in ("values", "composite", "LOST"):
        assert lost in result.notes


def ref(name):
    return {"$ref": f"#{name}"}


def typed(name, kind, **more):
    return {"$id": f"p:{name}", "token": name, "type": kind, "nullable": True} | more


def graph_schema(**parts):
    return {"graphSchemaRepresentation": {"version": "1.0.0", "graphSchema": parts}}


def test_data_importer_2(imported):
    text, number = {"type": "string"}, {"type": "integer"}
    on_staff = {"entityType": "node", "nodeLabel": ref("staff")}
    model = graph_schema(
        nodeLabels=[
            {"$id": "cook", "token": "Cook", "properties": [typed("stars", number)]},
            {
                "$id": "staff",
                "token": "Staff",
                "properties": [
                    typed("badge", number),
                    typed("name", text, nullable=False),
                    typed("pay", [number, {"type": "float"}]),
                    typed("skills", {"type": "array", "items": text}),
                    typed("face", {"type": "vector", "dimension": 8}),
                ],
            },
        ],
        relationshipTypes=[{"$id": "t", "token": "HELPS", "properties": None}],
        nodeObjectTypes=[
            {"$id": "n0", "labels": [ref("staff")]},
            {"$id": "n1", "labels": [ref("cook"), ref("staff")]},
        ],
        relationshipObjectTypes=[
            {"type": ref("t"), "from": ref("n0"), "to": ref("n1")},
            {"type": ref("t"), "from": ref("n1"), "to": ref("n1")},
        ],
        indexes=[
            {"name": "who", "indexType": "fullText", "properties": [ref("p:name")]}
            | on_staff,
            {"name": "labels", "indexType": "lookup", "entityType": "node"},
        ],
    )
    keys = [{"node": ref("n0"), "keyProperty": ref("p:badge")}]
    model["graphSchemaExtensionsRepresentation"] = {"nodeKeyProperties": keys}
    model["graphMappingRepresentation"] = {"fields": [{"sample": "Ann's salary"}]}
    result = imported({"version": "2.3.1", "dataModel": model})
    assert result.nodes == {
        "Staff": {
            "key": "badge",
            "properties": {
                "badge": "integer",
                "name": {"type": "string", "required": True, "fulltext": "who"},
                "pay": "float",
                "skills": "list<string>",
                "face": {"type": "vector", "dimensions": 8},
            },
        },
        "Cook": {"extends": "Staff", "properties": {"stars": "integer"}},
    }
    assert list(result.nodes) == ["Staff", "Cook"]
    assert result.relationships == {"HELPS": {"from": "Staff", "to": "Cook"}}
    assert "graphMappingRepresentation" in result.notes and "Ann" not in result.text


def test_graph_schema_with_properties_on_object_types(imported):
    name = typed("name", {"type": "string"}, nullable=False)
    since = typed("year", {"type": "integer"}, nullable=False)
    link = {"type": ref("t"), "from": ref("n0")}
    result = imported(
        graph_schema(
            nodeLabels=[{"$id": n, "token": n} for n in ("Cat", "Dog", "Pet")],
            relationshipTypes=[{"$id": "t", "token": "CHASES"}],
            nodeObjectTypes=[
                {"$id": "n0", "labels": [ref("Dog"), ref("Pet")], "properties": [name]},
                {"$id": "n1", "labels": [ref("Cat"), ref("Pet")], "properties": [name]},
            ],
            relationshipObjectTypes=[
                link | {"to": ref("n1"), "properties": [since]},
                link | {"to": ref("n0")},
            ],
        )
    )
    assert result.nodes == {
        "Pet": {"properties": {"name": {"type": "string", "required": True}}},
        "Cat": {"extends": "Pet"},
        "Dog": {"extends": "Pet"},
    }
    assert result.relationships["CHASES"]["properties"] == {"year": "integer"}


def test_data_importer_0(imported):
    year = {"property": "Year", "type": "integer", "identifier": "x1"}
    nodes = {
        "n0": {"label": "Year", "properties": [year], "key": {"properties": ["x1"]}},
        "n1": {"label": "Leap", "additionLabels": ["Year"], "key": {"properties": []}},
        "n2": {"label": "", "properties": [{"property": "", "type": "string"}]},
    }
    links = {
        "n0": {"type": "Next one", "sourceNodeSchema": "n0", "targetNodeSchema": "n0"},
        "n1": {"type": "", "sourceNodeSchema": "n0", "targetNodeSchema": "n1"},
        "n2": {"type": "TO", "sourceNodeSchema": "n0", "targetNodeSchema": "n2"},
    }
    model = {"graphModel": {"nodeSchemas": nodes, "relationshipSchemas": links}}
    drawing = {"nodes": [{"id": "n0", "caption": "Year"}]}
    result = imported({"version": "0.3.0", "graph": drawing, "dataModel": model})
    assert result.nodes == {
        "Year": {"key": "Year", "properties": {"Year": "integer"}},
        "Leap": {"extends": "Year"},
    }
    assert result.relationships == {"Next one": {"from": "Year", "to": "Year"}}
    assert "nodes that have no name" in result.notes and "TO" in result.notes


def test_graphrag(imported):
    result = imported("""
node_types:
  - Planet
  - label: House
    description: A noble family.
    properties:
      - {name: name, type: STRING}
      - {name: seat, type: STRING, required: true}
      - {name: founded, type: ZONED_DATETIME, description: "Roughly, at least."}
relationship_types:
  - {label: RULES, properties: [{name: since, type: DATE}, {name: until, type: DATE}]}
patterns:
  - [House, RULES, Planet]
  - {source: House, relationship: RULES, target: House}
constraints:
  - {type: KEY, node_type: House, property_names: [name, seat]}
  - {type: UNIQUENESS, node_type: Planet, property_name: name}
  - {type: EXISTENCE, relationship_type: RULES, node_type: "", property_name: since}
""")
    assert result.nodes["Planet"] == {"key": "name", "properties": {"name": "string"}}
    assert result.nodes["House"]["key"] == ["name", "seat"]
    assert result.nodes["House"]["description"] == "A noble family."
    assert result.relationships["RULES"]["properties"]["since"]["required"] is True
    assert "#   valid_from: since\n#   valid_to: until\n" in result.text


def test_graphrag_before_graph_schema(imported):
    result = imported(
        {
            "entities": {"A": {"label": "A", "properties": []}},
            "relations": {"R": {"label": "R"}},
            "potential_schema": [["A", "R", "A"]],
        }
    )
    assert result.relationships == {"R": {"from": "A", "to": "A"}}


def test_a_schema_inside_a_pipelines_settings(imported):
    result = imported({"llm": {"api_key": "hunter2"}, "schema": {"node_types": ["A"]}})
    assert list(result.nodes) == ["A"] and "hunter2" not in result.text


def test_arrows(imported):
    paper = {
        "doi": "String (unique)",
        "pages": "int",
        "title": "STRING | What it is called | required",
        "venue": "venue_column | str",
        "junk": "junk | str | ignore",
        "words": "String[]",
        "notes": "",
    }
    ann = {"name": '"Ann"', "age": "41", "tags": "['a']", "born": "date('1980-01-01')"}
    nodes = [
        {"id": "n0", "caption": "Research\nPaper", "labels": [], "properties": paper},
        {"id": "n1", "caption": "Ann", "labels": ["Person"], "properties": ann},
        {"id": "n2", "caption": "Bo", "labels": ["Person"], "properties": {"age": 1.5}},
    ]
    links = [{"fromId": "n1", "toId": "n0", "type": "WROTE", "properties": {}}]
    result = imported({"graph": {"nodes": nodes, "relationships": links}})
    described = {"type": "string", "description": "What it is called", "required": True}
    assert result.nodes["Research Paper"] == {
        "key": "doi",
        "properties": {
            "doi": "string",
            "pages": "integer",
            "title": described,
            "venue": "string",
            "words": "list<string>",
            "notes": "any",
        },
    }
    assert result.nodes["Person"]["properties"] == {
        "name": "string",
        "age": "float",
        "tags": "list<string>",
        "born": "date",
    }
    assert "Ann" not in result.text and "junk" in result.notes


VALIDATOR = {
    "nodes": {"Person": ["name", "age"], "Film": []},
    "relationships": {"SAW": ["Person", "Film", ["stars"]]},
}


def test_cypher_validator(imported):
    result = imported(VALIDATOR)
    assert result.nodes["Person"] == {"properties": {"name": "any", "age": "any"}}
    assert result.relationships["SAW"]["properties"] == {"stars": "any"}


def test_a_later_source_adds_detail_and_a_disagreement_is_named(imported):
    first = {"node_props": {"Person": props(("age", "INTEGER"), ("pets", "LIST"))}}
    second = {"node_props": {"Person": props(("age", "STRING"), ("pets", "String[]"))}}
    result = imported(VALIDATOR, first, second)
    assert result.nodes["Person"]["properties"] == {
        "name": "any",
        "age": "integer",
        "pets": "list<string>",
    }
    assert "Person.age: integer is kept" in result.notes


def test_what_a_manifest_cannot_hold_is_named(imported):
    odd = props(("_score", "FLOAT"), ("a\nb", "STRING"), ("blob", "BYTES"), ("_id", ""))
    result = imported({"node_props": {"Doc": odd, "x" * 300: []}})
    assert result.nodes == {"Doc": {"properties": {"blob": "any"}}}
    for name in ("_score", "BYTES", "_id", "xxx", "cannot be a name"):
        assert name in result.notes


def test_a_label_with_two_parents_extends_one(imported):
    shapes = [["A"], ["B"], ["A", "B", "C"]]
    nodes = [{"id": str(i), "labels": labels} for i, labels in enumerate(shapes)]
    result = imported({"nodes": nodes})
    assert result.nodes["C"]["extends"] in "AB" and "also carry" in result.notes


@pytest.mark.parametrize(
    "spelling, expected",
    [
        ("VARCHAR(20)", "string"),
        ("Optional[int]", "integer"),
        ("Double", "float"),
        ("[String!]", "list<string>"),
        ("List of strings", "list<string>"),
        ("array<long>", "list<integer>"),
        ("DoubleArray", "list<float>"),
        ("LOCAL_DATE_TIME", "local_datetime"),
        ("VECTOR<FLOAT32 NOT NULL>(3) NOT NULL", "vector"),
        ("list<list<int>>", None),
        ("Alice", None),
    ],
)
def test_loose_types(spelling, expected):
    assert getattr(loose_type(spelling), "type", None) == expected
