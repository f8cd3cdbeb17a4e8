import pytest

from kggen.compiler import compile_manifest
from tests.support.packages import write_manifest

BUNDLED = ["cypher_query", "graph_overview", "ping"]
SOURCES = ["read_source", "grep", "list_source"]
RECIPE = """\
extensions:
  cypher_recipes:
    law:
      description: Court lookups.
      queries:
        all:
          cypher: MATCH (d) RETURN d.title AS title
        by_year:
          tool: in_year
          parameters: {properties: {year: {type: integer}}}
          cypher: MATCH (d) WHERE d.year = $year RETURN d.title AS title
"""


@pytest.fixture
def compiled(tmp_path):
    return lambda text, name="law_mcp.yaml": compile_manifest(
        write_manifest(tmp_path, text, name)
    )


def names(compilation):
    assert compilation.ok, compilation.diagnostics
    return [tool.name for tool in compilation.tools]


def found(compilation):
    return [(d.severity, d.code, d.position.line) for d in compilation.diagnostics]


@pytest.mark.parametrize(
    ("name", "text", "tools"),
    [
        ("law_mcp.yml", "name: Law", BUNDLED),
        ("law_mcp.yaml", "nodes: {A: {}}", BUNDLED),
        ("law_mcp.yaml", "source_root: .", BUNDLED + SOURCES),
        ("law_mcp.yaml", "generate: []\nsource_roots: [.]", SOURCES),
        ("schema.yaml", "generate: [kglite]", BUNDLED),
        ("schema.yaml", "source_root: .", SOURCES),
        ("law_mcp.yaml", RECIPE, [*BUNDLED, "law_all", "in_year"]),
        (
            "law_mcp.yaml",
            RECIPE + "  tools_allow: [ping, in_year]",
            ["ping", "in_year"],
        ),
        (
            "law_mcp.yaml",
            RECIPE + "  tools_allow: [run_recipe_query]",
            ["law_all", "in_year"],
        ),
    ],
)
def test_which_tools_a_manifest_gives(compiled, name, text, tools):
    compilation = compiled(text, name)
    assert (names(compilation), compilation.diagnostics) == (tools, [])


def test_an_empty_manifest_builds_with_a_warning(compiled):
    compilation = compiled("")
    assert names(compilation) == BUNDLED
    assert found(compilation) == [("warning", "missing-key", 1)]


def test_bundled_tools_are_hidden_renamed_and_described(compiled):
    compilation = compiled("""
        tools:
          - {bundled: cypher_query, hidden: true}
          - {bundled: ping, rename: alive, description: Still there?}
          - {bundled: save_graph, hidden: true}
          - {name: cypher_query, cypher: RETURN 1 AS one}
          - {name: ping, cypher: RETURN 2 AS two}
        toolsets: {health: [alive]}
    """)
    assert names(compilation) == ["graph_overview", "alive", "cypher_query", "ping"]
    assert compilation.tools[1].description == "Still there?"
    assert compilation.diagnostics == []


def test_each_key_without_effect_is_named_on_its_line(compiled):
    compilation = compiled("""\
        env_file: .env
        skills: [true, ./pack]
        workspace: {kind: local, root: .}
        embedder: {module: m.py, class: C}
        trust: {allow_embedder: true, allow_python_tools: false}
        builtins: {save_graph: false, temp_cleanup: on_overview}
        extensions:
          writable: true
          recipe_tools: false
          invented: {a: 1}
          csv_http_server:
            cors_origin: "*"
        tools:
          - {name: legacy, python: ./t.py, function: run}
          - {bundled: repo_management, description: Clone.}
          - name: t
            cypher: RETURN $x AS x
            parameters:
              properties: {x: {anyOf: [{type: string}]}}
        source_root: ./absent
    """)
    assert names(compilation) == [*BUNDLED, *SOURCES, "t"]
    keys = {
        1: "env_file",
        2: "skills",
        3: "workspace",
        4: "embedder",
        5: "trust.allow_embedder",
        6: "builtins.temp_cleanup",
        8: "writable",
        9: "recipe_tools",
        10: "invented",
        12: "cors_origin",
        14: "python",
        15: "repo_management",
        19: "anyOf",
        20: "./absent",
    }
    assert [d.position.line for d in compilation.diagnostics] == list(keys)
    assert all(keys[d.position.line] in d.message for d in compilation.diagnostics)


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        (RECIPE.replace("= $year", "= $yeer"), "unused-parameter", 11),
        (RECIPE.replace("MATCH (d) RETURN", "MATCH (d RETURN"), "syntax", 7),
        (
            RECIPE.replace("MATCH (d) RETURN", "CREATE (d) RETURN"),
            "undeclared-write",
            7,
        ),
        (RECIPE.replace("in_year", "ping"), "duplicate-name", 9),
        (RECIPE.replace("integer", "integer, default: x"), "type-mismatch", 10),
        (RECIPE.replace("tool:", "tools:"), "unknown-key", 9),
        ("tools:\n- {bundled: grpe, hidden: true}", "unknown-tool", 2),
        ("tools:\n- {bundled: ping, rename: graph_overview}", "duplicate-name", 2),
        ("tools:\n- {bundled: ping}\n- {bundled: ping}", "duplicate-name", 3),
        ("tools:\n- {name: t, cypher: RETURN 1, hidden: true}", "invalid-value", 2),
        ("tools:\n- {name: ping, cypher: RETURN 1}", "duplicate-name", 2),
        ("tools:\n- {name: t, cypher: RETURN meedian(1)}", "unknown-function", 2),
        ("source_root: .\nsource_roots: [.]", "invalid-value", 1),
        ("source_root: ''", "invalid-value", 1),
        ("generate: [grep]", "missing-key", 1),
        ("extensions:\n  csv_http_server: {port: 70000}", "invalid-value", 2),
        ("sorce_root: .", "unknown-key", 1),
        ("nodes: {A: {properties: {x: {hidden: true}}}}", "hidden-property", 1),
    ],
)
def test_a_mistake_is_an_error_on_its_line(compiled, text, code, line):
    assert found(compiled(text)) == [("error", code, line)]


def test_parameters_may_be_listed_by_name(compiled):
    compilation = compiled("""
        tools:
          - name: t
            cypher: MATCH (p) WHERE p.city = $city AND p.type = $type RETURN p
            parameters:
              city: {type: string, required: true}
              type: {type: [integer, number], default: 1}
    """)
    arguments = compilation.tools[-1].arguments
    assert compilation.diagnostics == []
    assert arguments["required"] == ["city"]
    assert arguments["properties"]["type"]["type"] == "number"


def test_kglites_dialect_warns_only_in_its_own_manifests(compiled):
    text = "tools:\n- {name: t, cypher: MATCH (n) RETURN median(n.x) AS m}"
    assert found(compiled(text)) == [("warning", "unknown-function", 2)]
    assert found(compiled(text, "schema.yaml")) == [("error", "unknown-function", 2)]
