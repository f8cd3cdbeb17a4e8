"""What any call goes through: arguments, limits, results and history."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.damage import damaged
from tests.support.shop import ANN, SAW, fill, link, shop


@pytest.fixture(scope="module")
def graph():
    with shop().connect(":memory:") as opened:
        yield fill(opened)


def search(**arguments):
    return {"label": "Person", **arguments}


def deep(levels):
    value = []
    for _ in range(levels):
        value = [value]
    return value


@pytest.mark.parametrize(
    "sloppy",
    [
        json.dumps(search(filters={"born": 1970})),
        search(filters='{"born": "1970"}', limit="", offset="null", order_by=""),
        search(filters={"property": "BORN", "op": "Eq", "value": 1970.0}),
        {
            "Label": "person",
            "filters": [{"property": "born", "op": "in", "value": "[1970]"}],
        },
    ],
)
def test_lossless_slips_are_repaired(graph, sloppy):
    assert [row["name"] for row in graph.call("search_nodes", sloppy).rows] == [
        "Ann",
        "Bo",
    ]


REFUSED = [
    (search(filter={"born": 1}), 'Did you mean "filters"'),
    (search(filters={"born": True}), "whole number"),
    (search(filters={"born": 2.0**60}), "whole number"),
    (search(filters={"born": 2**63}), "64 bits"),
    (search(filters={"name": 10**5000}), "text"),
    (search(filters={"born": None}), "is_null"),
    (search(filters={"name": "\ud800"}), "Unicode"),
    (search(filters={"name": "x" * 1_000_001}), "at most"),
    (search(filters={"name": deep(5000)}), "name"),
    (
        search(filters=[{"property": "born", "op": "is_null", "value": False}]),
        "no value",
    ),
    (search(filters=[{"property": "born", "op": "gt", "value": 1}] * 51), "50"),
    ({"label": "Item", "filters": {"added": "2020"}}, "date"),
    ({"label": "Item", "filters": {"type": "tols"}}, 'Did you mean "tool"'),
    ({"label": "Item", "order_by": "tags"}, "no order"),
    ('{"label": "Person", "label": "Item"}', "twice"),
    ("[" * 100_000, "JSON"),
    ("[1]", "object"),
]


@pytest.mark.parametrize(("arguments", "says"), REFUSED, ids=range(len(REFUSED)))
def test_the_rest_is_refused_in_few_words(graph, arguments, says):
    error = graph.call("search_nodes", arguments).error
    assert (error.code, says in error.message) == (
        "invalid-arguments",
        True,
    ), error.message
    assert len(error.message.encode()) < 500


NAMES = st.sampled_from(
    [
        "name",
        "born",
        "nick",
        "secret",
        "id",
        "maker",
        "text",
        "_id",
        "place",
        "lasts",
        "extra",
        "at",
        "seen",
        "tags",
        "property",
        "op",
        "value",
    ]
)
LEAVES = (
    st.sampled_from(
        [
            "Person",
            "Item",
            "Note",
            "Ann",
            "BOUGHT",
            "in",
            "eq",
            "contains",
            "",
            "2020-01-01",
            "0001-01-01",
            "P1D",
            "[",
            "\ud800",
        ]
    )
    | NAMES
    | st.sampled_from(
        [None, True, 0, 1, 1970, -1, 2**63, 10**400, 1.5, float("nan"), float("inf")]
    )
)
VALUES = st.recursive(
    LEAVES,
    lambda v: st.lists(v, max_size=2) | st.dictionaries(NAMES, v, max_size=3),
    max_leaves=5,
)
SOUND = {
    "search_nodes": {
        "label": "Item",
        "filters": [{"property": "seen", "op": "gt", "value": "2020-01-01"}],
        "order_by": "id",
        "offset": 0,
    },
    "find_neighbors": {"label": "Person", "match_properties": ANN, "direction": "out"},
    "find_path": {
        "source_label": "Person",
        "source_properties": ANN,
        "target_label": "Item",
        "target_properties": SAW,
    },
    "create_node": {
        "label": "Note",
        "properties": {"extra": 1, "place": {"x": 1, "y": 2}, "lasts": "P1D"},
    },
    "update_node": {
        "label": "Item",
        "match_properties": SAW,
        "properties": {"tags": ["a"]},
        "remove": ["name"],
    },
    "bulk_create_relationships": {
        "rel_type": "BOUGHT",
        "items": [link(ANN, SAW, count=1)],
    },
    "get_graph_schema": {"labels": ["Person"]},
    "my_purchases": {"from": "2020-01-01"},
}


@settings(max_examples=1200)
@given(st.sampled_from(list(SOUND)), st.data())
def test_any_arguments_give_a_result_that_hides_what_is_hidden(graph, name, data):
    view = graph.bind(me="Ann")
    result = view.call(name, damaged(data, SOUND[name], VALUES, odds=7))
    assert result.ok or result.error.code != "database", result.text
    seen = (
        result.text
        + json.dumps(result.rows, allow_nan=False)
        + view.history.to_context()
    )
    assert b"TOP-SECRET" not in seen.encode()


def test_text_is_a_count_a_header_and_json_values(graph):
    assert graph.call("search_nodes", search(limit=1)).text == (
        '1 row(s):\nname\tborn\tnick\n"Ann"\t1970\tnull\n'
        "There are more rows. Call again with offset=1."
    )


def test_max_bytes_drops_whole_rows_and_pages_go_on(connect):
    graph = connect(shop())
    texts = [f"{n}" + "é" * 1500 for n in range(5)] + ["9" + "\n" * 50_000]
    graph.bulk_create_nodes("Note", [{"text": text, "code": text[0]} for text in texts])
    seen, offset = [], 0
    while offset is not None:
        page = graph.call(
            "search_nodes", {"label": "Note", "order_by": "code", "offset": offset}
        )
        assert len(page.text.encode()) <= 8000
        seen, offset = seen + [row["text"] for row in page.rows], page.next_offset
    assert seen == texts
    assert '[truncated]"\t"9"' in page.text
    assert len(graph.search_nodes("Note")) == 6


def test_typed_methods_do_not_cut_silently(connect):
    graph = connect(shop())
    graph.bulk_create_nodes("Person", [{"name": str(n)} for n in range(41)])
    with pytest.raises(shop().ToolError) as raised:
        graph.search_nodes("Person")
    assert raised.value.code == "too-many-rows"
    assert (
        len(graph.search_nodes("Person", offset=1))
        == len(graph.search_nodes("Person", limit=99))
        == 40
    )
    assert len(graph.call("search_nodes", search()).rows) == 5


def test_history_tells_what_was_tried(graph):
    view = graph.bind()
    view.call("born_in", {"year": 1970})
    view.history.add("MATCH (n)\nRETURN m", {}, error="m is not defined")
    assert view.history.to_context() == (
        "Earlier calls, oldest first:\n"
        '1. born_in {"year":1970} -> 2 row(s)\n'
        "2. MATCH (n) RETURN m {} -> error: m is not defined"
    )


def test_handle_tool_call_gives_none_or_raises():
    assert shop().handle_tool_call("nothing", {}) is None
    with pytest.raises(shop().ToolError, match="label"):
        shop().handle_tool_call("search_nodes", {})


def test_routing_and_the_environment(neo4j_uri, monkeypatch):
    monkeypatch.setenv("NEO4J_URI", neo4j_uri.replace("bolt", "neo4j"))
    monkeypatch.setenv("NEO4J_DATABASE", "neo4j")
    with shop().connect() as graph:
        graph.setup()
        assert len(fill(graph).born_in(1970)) == 2
        assert graph._engine._driver.execute_query_bookmark_manager.get_bookmarks()
