import json
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kggen.cli import main
from kggen.compiler import compile_manifest
from tests.support.damage import damaged
from tests.support.packages import diagnostics, write_manifest

FAULTY = """\
nodes:
  Person:
    key: nmae
    propertis:
      name: strng
      born: {type: integer, minimum: abc}
  Movie: {properties: {title: string}}
relationships:
  ACTED_IN: {from: Person, to: Movie}
  WROTE: {from: Persn, to: Movie}
tools:
  - name: films
    cypher: |
      MATCH (p:Person)<-[:ACTED_IN]-(m:Movie)
      RETURN m.titel
"""


def test_every_problem_is_reported_at_once(tmp_path):
    found = [
        (d.position.line, d.position.column, d.code)
        for d in diagnostics(tmp_path, FAULTY)
    ]
    assert found == [
        (3, 10, "unknown-property"),
        (4, 5, "unknown-key"),
        (5, 13, "unknown-type"),
        (6, 38, "invalid-value"),
        (10, 17, "unknown-label"),
        (14, 23, "wrong-direction"),
        (15, 16, "unknown-property"),
    ]


def test_the_three_formats(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_manifest(".", FAULTY)
    assert main(["check", "schema.yaml"]) == 1
    assert capsys.readouterr().err.startswith(
        'schema.yaml:3:10: error[unknown-property]: no property "nmae" is declared\n'
        "      key: nmae\n"
        "           ^^^^\n"
        '  help: did you mean "name"?\n'
    )
    assert main(["check", "schema.yaml", "--format", "json"]) == 1
    last = json.loads(capsys.readouterr().out)[-1]
    assert (last["file"], last["line"], last["tool"]) == ("schema.yaml", 15, "films")
    assert main(["check", "schema.yaml", "--format", "github"]) == 1
    assert capsys.readouterr().out.startswith("::error file=schema.yaml,line=3,col=10,")


@pytest.mark.parametrize(
    "scalar",
    [
        "MATCH (a:A)\n      RETURN a.oops",
        ">-\n      MATCH (a:A)\n\n        RETURN a.oops",
        "|  # oops\n      MATCH (a:A) // é😀\n      RETURN a.oops",
        "'MATCH (a:A) WHERE a.k = ''x'' RETURN a.oops'",
        '"MATCH (a:A)\\nWHERE a.k = \\"\\u00e9\\"\\n\\\n      RETURN a.oops"',
    ],
)
def test_a_cypher_fault_points_into_the_yaml(tmp_path, scalar):
    text = (
        "nodes: {A: {properties: {k: string}}}\ntools:\n  - name: t\n    cypher: "
        + scalar
    )
    (found,) = diagnostics(tmp_path, text)
    assert found.position.source_line[found.position.column - 3 :].startswith("a.oops")


def test_a_cypher_fault_points_into_its_file(tmp_path):
    (tmp_path / "q.cypher").write_bytes(b"\xef\xbb\xbfMATCH (a)\r\nRETURN b")
    (found,) = diagnostics(tmp_path, "tools: [{name: t, cypher_file: q.cypher}]")
    at = found.position
    assert (at.file, at.line, at.column) == (str(tmp_path / "q.cypher"), 2, 8)


def with_property(text):
    return f"nodes: {{A: {{properties: {{x: {text}}}}}}}"


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)
CASES = [
    ("", "invalid-value"),
    ("- a", "invalid-value"),
    ("name: x", "missing-key"),
    ("nodes: {A: {", "syntax"),
    ("nodes:\n\tA: {}", "syntax"),
    ("nodes: {A: {}}\n---\nnodes: {}", "syntax"),
    ("name: \x00", "syntax"),
    ("nodes: {A: {}, A: {}}", "duplicate-key"),
    ("[" * 100 + "]" * 100, "too-large"),
    ("[" * 100_000, "syntax"),
    ("a: &a [*a]", "too-large"),
    ("a: &a {<<: *a}", "too-large"),
    (BOMB, "too-large"),
    ("#" * 4_000_001, "too-large"),
    ("nodes: {A: {extends: B}, B: {extends: A}}", "circular-extends"),
    ("nodes: {A: {extends: C}}", "unknown-label"),
    ('nodes: {"A\\nB": {}}', "invalid-name"),
    (
        "nodes: {A: {properties: {x: int}}, B: {extends: A, properties: {x: str}}}",
        "duplicate-key",
    ),
    ("nodes: {A: {key: x, properties: {x: {hidden: true}}}}", "hidden-property"),
    ("nodes: {A: {}}\nrelationships: {R: {from: A}}", "missing-key"),
    ("nodes: {A: {}}\nrelationships: {R: {pairs: [[A]]}}", "invalid-value"),
    ("nodes: {A: {}}\ngenerate: [raed]", "unknown-tool"),
    ("nodes: {A: {}}\ntoolsets: {s: [search]}", "unknown-tool"),
    ("nodes: {A: {}}\nlimits: {max_rows: 0}", "invalid-value"),
    (with_property("{type: string, hidden: true, required: true}"), "hidden-property"),
    (with_property("{type: string, hidden: true, fulltext: true}"), "hidden-property"),
    (with_property("{type: string, minimum: 1}"), "invalid-value"),
    (with_property("{type: integer, minimum: 2, maximum: 1}"), "invalid-value"),
    (with_property("{type: integer, default: x}"), "type-mismatch"),
    (with_property("{type: string, enum: [a], default: b}"), "invalid-value"),
    (with_property("{type: string, pattern: '(?<=a)b'}"), "invalid-value"),
    (with_property("vector"), "missing-key"),
    (with_property("list<list<string>>"), "unknown-type"),
]


@pytest.mark.parametrize(("text", "code"), CASES, ids=range(len(CASES)))
def test_one_fault_gives_one_diagnostic(tmp_path, text, code):
    (found,) = diagnostics(tmp_path, text)
    assert (found.code, bool(found.suggestion)) == (code, True)


def test_a_missing_or_binary_file_is_named(tmp_path):
    assert "No such file" in compile_manifest(tmp_path / "x").diagnostics[0].message
    (tmp_path / "x").write_bytes("name: é".encode("latin-1"))
    assert "UTF-8" in compile_manifest(tmp_path / "x").diagnostics[0].message


def test_bare_scalars_are_read_by_their_declared_type(tmp_path):
    text = """\
        nodes:
          No:
            properties:
              on: &words {type: STRING, required: yes, enum: [yes, no, 1.10, 010, 2020-01-02, 12:30]}
              other: {<<: *words, required: off}
              2020: {type: "LIST<INTEGER NOT NULL>", default: [010]}
              when: {type: ZONED DATETIME, default: 2020-01-02 03:04:05}
        """
    path = tmp_path / "schema.yaml"
    path.write_bytes(textwrap.dedent(text).replace("\n", "\r\n").encode("utf-8-sig"))
    compilation = compile_manifest(path)
    assert compilation.diagnostics == []
    on, other, year, when = compilation.manifest.nodes["No"].properties.values()
    assert on.enum == other.enum == ["yes", "no", "1.10", "010", "2020-01-02", "12:30"]
    assert (on.required, other.required) == (True, False)
    assert (year.default, when.default) == ([10], "2020-01-02T03:04:05+00:00")


KEYS = """nodes relationships tools generate limits toolsets temporal properties key extends type
enum default from to pairs name cypher parameters required bound paged items entity A x"""
WORDS = [
    "A",
    "x",
    "string",
    "integer",
    "array",
    "object",
    "read",
    "RETURN $x",
    "",
    1,
    True,
    None,
]
TREES = st.recursive(
    st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=2)
    | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3),
    max_leaves=6,
)
SOUND = {
    "nodes": {
        "A": {
            "key": "x",
            "properties": {"x": {"type": "string", "enum": ["a"], "default": "a"}},
        }
    },
    "relationships": {"R": {"pairs": [["A", "A"]], "properties": {"x": "integer"}}},
    "generate": ["read"],
    "toolsets": {"s": ["t"]},
    "tools": [
        {
            "name": "t",
            "cypher": "RETURN $x",
            "bound": [],
            "parameters": {
                "required": ["x"],
                "properties": {
                    "x": {"type": "array", "default": [], "items": {"type": "string"}}
                },
            },
        }
    ],
}


@settings(max_examples=400)
@given(st.data())
def test_any_damage_gives_tools_or_diagnostics(tmp_path, data):
    manifest = damaged(data, damaged(data, SOUND, TREES, odds=6), TREES, odds=6)
    compilation = compile_manifest(write_manifest(tmp_path, json.dumps(manifest)))
    assert compilation.tools or not compilation.ok


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("nodes: {A: {properties: {x: 'str[]'}}}", '"list<string>"'),
        ("tools:\n- name: t\n  cypher: MATCH (a {k: 1}) RETURN a", "`cypher: |`"),
        ("tools: [{name: t, cypher: RETURN $x, parameters: {x: {}}}]", "`properties`"),
    ],
)
def test_a_common_slip_gets_advice_of_its_own(tmp_path, text, advice):
    (found,) = diagnostics(tmp_path, text)
    assert advice in found.suggestion
