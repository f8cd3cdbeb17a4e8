import datetime as dt
import json

import pytest

from tests.support.packages import diagnostics, package
from tests.support.shop import fill, shop


def test_arguments_take_their_rules_from_the_schema(shop_graph):
    assert shop_graph.born_in(year=1970) == [{"name": "Ann"}, {"name": "Bo"}]
    assert shop_graph.call("born_in", {"year": "1990"}).rows == [{"name": "Cy"}]
    for year, says in (("abc", "whole number"), (17, "1800"), (None, "required")):
        assert says in shop_graph.call("born_in", {"year": year}).error.message


def test_declared_parameters_are_enforced(shop_graph):
    for notes, says in [
        ([{"text": "x"}], "notes[0].text: expected at least 2"),
        ([{"text": "xy", "code": "a"}], "notes[0].code"),
        ([{"text": "xy", "cod": "A"}], 'Did you mean "code"'),
        ([{"text": "xy"}] * 3, "at most 2"),
    ]:
        assert says in shop_graph.call("add-notes", {"notes": notes}).error.message
    assert (
        shop_graph.add_notes([{"text": "xy", "code": "A"}, {"text": "yz"}])[0].added
        == 2
    )


def test_a_write_says_whether_it_changed_anything(shop_graph):
    assert "changed nothing" in shop_graph.call("add-notes", {"notes": []}).text
    assert (
        "was changed" in shop_graph.call("add-notes", {"notes": [{"text": "xy"}]}).text
    )


def test_pages_neither_skip_nor_repeat_where_the_order_ties(connect):
    graph = connect(shop())
    graph.bulk_create_nodes(
        "Person", [{"name": f"p{n}", "born": 2000 + n // 4} for n in range(8)]
    )
    for tool, arguments, expected in (
        ("people", {}, "45670123"),
        ("youngest", {"top": 5}, "45670"),
    ):
        seen, offset = "", 0
        while offset is not None:
            page = graph.call(tool, arguments | {"offset": offset})
            seen += "".join(next(iter(row.values()))[1] for row in page.rows)
            offset = page.next_offset
        assert seen == expected
    with pytest.raises(shop().ToolError) as raised:
        graph.people()
    assert raised.value.code == "too-many-rows"
    assert [row.name for row in graph.people(offset=6)] == ["p2", "p3"]


def test_distinct_paths_can_be_paged(shop_graph):
    rows = shop_graph.routes()
    assert [(row.name, row.path["length"]) for row in rows] == [("Ann", 1), ("Bo", 1)]


def test_bound_values_come_only_from_the_program(shop_graph):
    assert '"me"' not in json.dumps(shop().tool_spec("my_purchases"))
    assert shop_graph.call("my_purchases", {}).error.code == "refused"
    mine = shop_graph.bind(me="Ann")
    assert mine.call("my_purchases", {"me": "Bo"}).error.code == "invalid-arguments"
    assert len(mine.call("my_purchases", {}).rows) == 1
    assert "Ann" not in mine.history.to_context()
    assert "my_purchases" in mine.history.to_context()
    assert shop().handle_tool_call("my_purchases", {}, bound={"me": "Bo"})[1] == {
        "from": None,
        "me": "Bo",
    }
    with pytest.raises(ValueError, match='Did you mean "me"'):
        shop_graph.bind(mee="Ann")


def test_a_map_cannot_change_what_is_bound_and_errors_do_not_show_it(shop_graph):
    acme = shop_graph.bind(maker="Acme")
    moved = acme.call("edit_item", {"id": 1, "changes": {"maker": "Other"}})
    assert moved.error.code == "invalid-arguments"
    clash = acme.call("edit_item", {"id": 1, "changes": {"id": 2}})
    assert clash.error.code == "conflict"
    assert "Acme" not in clash.text + acme.history.to_context()
    assert "id_" not in clash.text


def test_columns_keep_their_names_under_a_star(shop_graph):
    assert shop_graph.bind(maker="Acme").edit_item(1, {"title": "Axe"}) == [
        {"maker": "Acme", "title": "Axe", "size( title )": 3}
    ]


def test_a_bare_driver_gets_whole_nodes_cut_down(driver):
    with shop().connect(driver) as graph:
        graph.setup()
        (called,) = fill(graph).bind(me="Ann").my_purchases()
    statement = shop().handle_tool_call("my_purchases", {}, bound={"me": "Ann"})
    (bare,) = driver.execute_query(*statement).records
    assert bare.data() == called


def test_rows_are_typed_and_whole_nodes_are_cut_down(shop_graph):
    mine = shop_graph.bind(me="Ann")
    (row,) = mine.my_purchases(from_=dt.date(2020, 5, 1))
    assert (row.added, row.class_, row.p.born) == (dt.date(2020, 5, 1), "Saw", 1970)
    assert row.r == row.deal == {"count": 1, "type": "gift"}
    assert row.path["length"] == 1
    assert "SECRET" not in str(row)
    assert mine.call("my_purchases", {"from": "2020-05-02"}).rows == []


def test_a_toolset_limits_calls_as_well_as_specs(connect):
    specs = shop().all_tool_specs("anthropic", toolset="browse")
    assert [spec["name"] for spec in specs] == ["search_nodes", "born_in"]
    graph = connect(shop(), toolset="browse")
    assert graph.call("born_in", {"year": 1970}).ok
    assert graph.call("people", {}).error.code == "unknown-tool"


def test_without_nodes_results_are_not_cut_down(connect):
    graph = connect(
        package("tools: [{name: everything, cypher: 'MATCH (n) RETURN n'}]")
    )
    graph.execute("CREATE (:Thing {name: 'x', size: 1})")
    assert graph.everything() == [{"n": {"name": "x", "size": 1}}]


NODES = "nodes: {A: {key: k, properties: {k: string, n: integer, d: date}}}\n"


@pytest.mark.parametrize(
    ("tool", "code"),
    [
        ("{name: t}", "missing-key"),
        ("{cypher: RETURN 1}", "missing-key"),
        ("{name: t, cypher_file: absent.cypher}", "unreadable-file"),
        ("{name: call, cypher: RETURN 1}", "duplicate-name"),
        ("{name: search-nodes, cypher: RETURN 1}", "duplicate-name"),
        ("{name: a b, cypher: RETURN 1}", "invalid-name"),
        ("{name: t, cypher: RETURN $0}", "invalid-name"),
        ("{name: t, cypher: RETURN $x, bound: [x]}", "missing-key"),
        ("{name: t, cypher: RETURN 1, paged: true}", "unordered-pages"),
        ("{name: t, cypher: 'CREATE (:A)'}", "undeclared-write"),
        ("{name: t, cypher: RETURN 1, ignore: [unknown-lable]}", "invalid-value"),
        (
            "{name: t, cypher: RETURN $x, parameters: {required: [y]}}",
            "unknown-parameter",
        ),
        (
            "{name: t, cypher: RETURN $x, parameters: {properties: {y: {}}}}",
            "unused-parameter",
        ),
        (
            "{name: t, cypher: RETURN $x, parameters: {properties: {x: {oneOf: []}}}}",
            "unknown-key",
        ),
        (
            "{name: t, cypher: RETURN $x, parameters: {properties: {x: {type: integer, default: a}}}}",
            "type-mismatch",
        ),
        (
            "{name: t, cypher: 'MATCH (a:A {n: $x}) RETURN a', parameters: {properties: {x: {type: string}}}}",
            "type-mismatch",
        ),
    ],
)
def test_a_faulty_tool_fails_the_build(tmp_path, tool, code):
    assert [d.code for d in diagnostics(tmp_path, f"{NODES}tools: [{tool}]")] == [code]


@pytest.mark.parametrize(
    "tool",
    [
        "{name: t, cypher: 'MATCH (a:A) RETURN a.zz', ignore: [unknown-property]}",
        "{name: t, cypher: 'MATCH (a:A {d: $x}) RETURN a', parameters: {properties: {x: {type: string}}}}",
    ],
)
def test_a_sound_tool_passes(tmp_path, tool):
    assert diagnostics(tmp_path, f"{NODES}tools: [{tool}]") == []


@pytest.mark.parametrize(
    ("change", "codes"),
    [
        ("SET a += $map", []),
        ("SET a = $map", ["bound-property"]),
        ("WITH a AS b SET b = $map", ["bound-property"]),
        ("SET a[$key] = 1", ["bound-property"]),
        ("SET a = $map SET a.k = $me", []),
    ],
)
def test_a_map_cannot_erase_what_is_bound(tmp_path, change, codes):
    cypher = f"MATCH (a:A) WHERE a.k = $me {change}"
    tool = f"{{name: t, writes: true, bound: [me], cypher: '{cypher}'}}"
    found = diagnostics(tmp_path, f"{NODES}generate: []\ntools: [{tool}]")
    assert [d.code for d in found] == codes


@pytest.mark.parametrize(("style", "codes"), [(">", ["invalid-value"]), ("|", [])])
def test_a_comment_cannot_swallow_a_folded_line(tmp_path, style, codes):
    lines = "    MATCH (a:A {k: 'a//b'})\n    RETURN a // one\n    LIMIT 1 // no more\n"
    text = f"{NODES}tools:\n- name: t\n  cypher: {style}\n{lines}"
    assert [d.code for d in diagnostics(tmp_path, text)] == codes


def test_a_child_label_written_first_still_keeps_its_parents_key():
    built = package("""
        nodes:
          User: {key: name, properties: {name: string}}
          Site admin: {extends: User}
        generate: []
        tools:
          - name: add
            writes: true
            cypher: |
              CREATE (a:`Site admin`:User {name: $name})
              CREATE (b:`Site admin`:User {name: $name + '2'})
              RETURN labels(a)[0] AS a, labels(b)[0] AS b
        """)
    with built.connect(":memory:") as graph:
        graph.setup()
        assert graph.add("Ann") == [{"a": "User", "b": "User"}]
        assert graph.call("add", {"name": "Ann"}).error.code == "conflict"
