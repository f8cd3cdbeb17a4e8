import datetime as dt

import pytest

from tests.support.shop import ANN, BO, CY, SAW, TOP, fill, link, shop, snapshot

PERSON, NOBODY = {"label": "Person"}, {"name": "Nobody"}


def update(match, properties, label="Person", **more):
    return "update_node", {
        "label": label,
        "match_properties": match,
        "properties": properties,
        **more,
    }


REFUSED = [
    ("conflict", "Ann", ("create_node", PERSON | {"properties": ANN})),
    ("conflict", "Ann", ("create_node", {"label": "Clerk", "properties": ANN})),
    (
        "conflict",
        "badge",
        ("create_node", {"label": "Clerk", "properties": {"name": "Di", "badge": 7}}),
    ),
    ("conflict", "Acme", ("create_node", {"label": "Item", "properties": SAW})),
    ("conflict", "Bo", ("bulk_create_nodes", PERSON | {"items": [NOBODY, BO]})),
    (
        "conflict",
        "items[1]",
        ("bulk_create_nodes", PERSON | {"items": [NOBODY, NOBODY]}),
    ),
    (
        "invalid-arguments",
        "500",
        ("bulk_create_nodes", PERSON | {"items": [NOBODY] * 501}),
    ),
    (
        "invalid-arguments",
        "secret",
        ("create_node", PERSON | {"properties": NOBODY | {"secret": "x"}}),
    ),
    ("conflict", "Bo", update(ANN, BO)),
    ("conflict", "id", update(SAW, {"id": 2}, "Item")),
    ("ambiguous", "Bo", update({"born": 1970}, {"born": 1971})),
    ("not-found", "Nobody", update(NOBODY, {"born": 1971})),
    ("not-found", "1999", update(ANN | {"born": 1999}, {"born": 1971})),
    ("not-found", "Clerk", update(ANN, {"badge": 1}, "Clerk")),
    ("invalid-arguments", "1800", update(ANN, {"born": 7})),
    ("invalid-arguments", "required", update(ANN, {}, remove=["name"])),
    ("invalid-arguments", "remove", update(ANN, {"born": None})),
    ("invalid-arguments", "null", update({"born": None}, {"born": 1971})),
    (
        "not-found",
        "items[1].target_match",
        (
            "bulk_create_relationships",
            {"rel_type": "KNOWS", "items": [link(BO, CY), link(BO, NOBODY)]},
        ),
    ),
    (
        "not-found",
        "no Clerk",
        ("create_relationship", {"rel_type": "SOLD"} | link(ANN, SAW)),
    ),
    (
        "not-found",
        "no Clerk",
        (
            "create_relationship",
            {"rel_type": "KNOWS", "source_label": "Clerk"} | link(BO, CY),
        ),
    ),
    (
        "invalid-arguments",
        "swapped",
        ("create_relationship", {"rel_type": "BOUGHT"} | link(SAW, {"born": 1})),
    ),
    (
        "invalid-arguments",
        "target_label",
        ("create_relationship", {"rel_type": "ABOUT"} | link({"text": "x"}, ANN)),
    ),
    ("conflict", "detach", ("delete_node", PERSON | {"match_properties": ANN})),
    (
        "ambiguous",
        "Ann",
        ("delete_node", PERSON | {"match_properties": {"born": 1970}, "detach": True}),
    ),
    (
        "not-found",
        "KNOWS",
        ("delete_relationship", {"rel_type": "KNOWS"} | link(BO, ANN)),
    ),
    (
        "not-found",
        "gift",
        ("delete_relationship", {"rel_type": "BOUGHT"} | link(ANN, SAW, count=9)),
    ),
    (
        "not-found",
        "target_match",
        ("delete_relationship", {"rel_type": "KNOWS"} | link(ANN, NOBODY)),
    ),
]

every_engine = pytest.mark.parametrize(
    "address", ["kglite", "neo4j", "cypher25"], indirect=True
)


@every_engine
def test_a_refused_write_says_why_and_changes_nothing(shop_graph):
    before = snapshot(shop_graph)
    for code, says, call in REFUSED:
        result = shop_graph.call(*call)
        assert not result.ok, call
        assert (result.error.code, says in result.text) == (code, True), result.text
    assert snapshot(shop_graph) == before


def test_a_failed_guard_is_one_row_on_a_bare_driver(driver, neo4j_uri):
    with shop().connect(driver) as graph:
        graph.setup()
        before = snapshot(fill(graph))
        for code, _, call in REFUSED:
            try:
                cypher, params = shop().handle_tool_call(*call)
            except shop().ToolError as error:
                assert error.code == code
                continue
            (row,) = driver.execute_query(cypher, params).records
            assert row["_error"].startswith(code), call
        assert snapshot(graph) == before
    driver.verify_connectivity()  # closing the graph left it open


@every_engine
def test_special_names_are_ordinary_properties(shop_graph):
    (top,) = shop_graph.update_node("Item", TOP, {"name": "Spinner", "id": 5})
    assert (top.id, top.name, top.title, top.type) == (5, "Spinner", None, "toy")
    (saw,) = shop_graph.update_node("Item", SAW, {"name": "x"}, remove=["type"])
    assert (saw.name, saw.title, saw.type) == ("x", "Saw", None)
    absent = [{"property": "title", "op": "is_null"}]
    assert shop_graph.search_nodes("Item", filters=absent) == [top]
    own = "MATCH (i:Item {id: 1}) RETURN i.name, i['title'] AS t, i[$p] AS p, {type: i.type} AS m"
    assert shop_graph.execute(own, {"p": "id"}) == [
        {"i.name": "x", "t": "Saw", "p": 1, "m": {"type": None}}
    ]


def test_defaults_apply_only_on_create_and_null_erases_nothing(shop_graph):
    assert shop_graph.search_nodes("Item", filters=SAW)[0].type == "tool"
    (top,) = shop_graph.update_node("Item", TOP, {"name": None, "price": 2})
    assert (top.name, top.type, top.price) == ("Top", "toy", 2.0)


def test_every_type_comes_back_as_it_went_in(connect):
    graph = connect(shop())
    given = {
        "text": "a\tb",
        "code": None,
        "at": "2020-01-02T03:04:05.678000",
        "opens": "09:30:00+02:00",
        "closes": "17:00:00",
        "place": {"longitude": 10.75, "latitude": 59.9},
        "extra": [1, 2],
    }
    for lasts in ("P1M2DT3H", "PT36H", "P2DT0.5S", "PT-1.5S", "PT0S"):
        note = given | {"lasts": lasts}
        (created,) = graph.call(
            "create_node", {"label": "Note", "properties": note}
        ).rows
        filters = {name: value for name, value in note.items() if value}
        assert graph.call(
            "search_nodes", {"label": "Note", "filters": filters}
        ).rows == [created]
        assert created == note | {"_id": created["_id"]}
    (typed,) = graph.search_nodes("Note", filters={"lasts": dt.timedelta(2, 0.5)})
    assert typed.closes == dt.time(17)
    assert typed.lasts == shop().Duration(0, 2, 0, 500_000_000)


def test_a_label_without_a_key_is_matched_by_id(shop_graph):
    first, second = (shop_graph.create_node("Note", {"text": "same"})[0] for _ in "12")
    assert not shop_graph.call(*update({"_id": first["_id"]}, {"code": "A"}, "Note")).ok
    match = {"_id": second["_id"], "text": "same"}
    assert (
        shop_graph.update_node("Note", match, {"code": "A"})[0]["_id"] == second["_id"]
    )
    shop_graph.create_relationship("ABOUT", match, SAW)
    assert len(shop_graph.find_neighbors("Note", {"_id": second["_id"]})) == 1
    again = shop_graph.call(
        "create_node", {"label": "Note", "properties": {"code": "A"}}
    )
    assert again.error.code == "conflict"


@every_engine
def test_only_an_identical_relationship_is_not_made_twice(shop_graph):
    items = [
        link(ANN, SAW, type="gift"),
        link(ANN, {"title": "Saw"}, count=2),
        link(ANN, SAW, count=2),
        link({"born": 1990}, TOP),
    ]
    assert shop_graph.bulk_create_relationships("BOUGHT", items) == [
        {"created": 2, "already_there": 2}
    ]
    both = shop_graph.call(
        "delete_relationship", {"rel_type": "BOUGHT"} | link(ANN, SAW)
    )
    assert both.error.code == "ambiguous"
    shop_graph.delete_relationship("BOUGHT", ANN, SAW, properties={"count": 2})
    (left,) = shop_graph.find_neighbors("Person", ANN, relationship_type="BOUGHT")
    assert left.properties == {"count": 1, "type": "gift"}


@every_engine
def test_detach_deletes_only_declared_relationships(shop_graph):
    shop_graph.execute("MATCH (p:Person {name: 'Bo'}) CREATE (p)-[:AUDITED]->(:Log)")
    held = shop_graph.call(
        "delete_node", PERSON | {"match_properties": BO, "detach": True}
    )
    assert held.error.code == "refused"
    assert shop_graph.delete_node("Person", ANN, detach=True) == [
        {"deleted": 1, "relationships_deleted": 2}
    ]
    assert [row.name for row in shop_graph.search_nodes("Person")] == ["Bo", "Cy"]


def test_a_parameter_map_is_read_by_its_own_keys(connect):
    own = "RETURN $map['0'] AS a, $map.name AS b"
    assert connect(shop()).execute(own, {"map": {"0": 1, "name": 2}}) == [
        {"a": 1, "b": 2}
    ]


def test_neo4j_refuses_a_write_that_needs_a_missing_constraint(neo4j_uri):
    with shop().connect(neo4j_uri) as graph:
        result = graph.call("create_node", PERSON | {"properties": ANN})
        assert (result.error.code, "setup" in result.text) == ("refused", True)
        assert graph.setup(dry_run=True) == graph.setup() != []
        assert graph.setup() == []
        assert graph.call("create_node", PERSON | {"properties": ANN}).ok


def test_approve_sees_each_write_and_can_stop_it(connect):
    seen = []
    graph = connect(
        shop(), approve=lambda write: seen.append(write) or "Ann" in str(write.params)
    )
    assert graph.call("create_node", PERSON | {"properties": ANN}).ok
    assert (
        graph.call("create_node", PERSON | {"properties": BO}).error.code == "refused"
    )
    assert [row.name for row in graph.search_nodes("Person")] == ["Ann"]
    assert [(write.tool, "CREATE" in write.cypher) for write in seen] == [
        ("create_node", True)
    ] * 2
