import random
from collections import deque

import pytest

from tests.support.shop import ANN, BO, CY, SAW, TOP, link, shop


def neighbors(graph, label, match, **options):
    rows = graph.find_neighbors(label, match, **options)
    return [
        (r.type, r.direction, r.label, r.node.get("name") or r.node["id"]) for r in rows
    ]


def test_neighbors_in_both_directions(shop_graph):
    assert neighbors(shop_graph, "Person", BO) == [
        ("BOUGHT", "out", "Item", "Top"),
        ("KNOWS", "in", "Person", "Ann"),
    ]
    assert neighbors(shop_graph, "Person", BO, direction="in") == [
        ("KNOWS", "in", "Person", "Ann")
    ]


def test_a_label_includes_the_ones_that_extend_it(shop_graph):
    assert neighbors(shop_graph, "Person", CY) == [("SOLD", "out", "Item", 1)]
    (row,) = shop_graph.find_neighbors("Item", SAW, relationship_type="SOLD")
    assert (row.label, row.node["badge"]) == ("Clerk", 7)


def test_a_loop_is_listed_once(shop_graph):
    shop_graph.create_relationship("KNOWS", CY, CY)
    for direction in ("in", "out", "both"):
        rows = shop_graph.find_neighbors(
            "Clerk", CY, relationship_type="KNOWS", direction=direction
        )
        assert len(rows) == 1


def test_only_what_is_declared_is_walked(shop_graph):
    shop_graph.execute(
        "MATCH (a:Person {name: 'Bo'}), (b:Person {name: 'Cy'}) "
        "CREATE (a)-[:SPIES_ON]->(b), (a)-[:KNOWS]->(:Ghost)-[:KNOWS]->(b)"
    )
    assert len(neighbors(shop_graph, "Person", BO)) == 2
    assert shop_graph.find_path("Person", BO, "Person", CY)[0].length == 3


def test_a_missing_node_is_an_error_on_any_page(shop_graph):
    arguments = {"label": "Person", "match_properties": {"name": "ann"}, "offset": 9}
    error = shop_graph.call("find_neighbors", arguments).error
    assert error.code == "not-found"
    assert '{"name":"Ann"}' in error.message


def test_a_path_names_its_nodes_and_directions(shop_graph):
    (path,) = shop_graph.find_path("Item", TOP, "Person", ANN)
    assert [node["label"] for node in path.nodes] == ["Item", "Person", "Person"]
    assert path.relationships == [
        {"type": "BOUGHT", "direction": "in", "properties": {"count": 1, "type": None}},
        {"type": "KNOWS", "direction": "in", "properties": {}},
    ]


def test_a_path_says_which_end_is_wrong(shop_graph):
    with pytest.raises(shop().ToolError, match="target_properties: several") as raised:
        shop_graph.find_path("Item", TOP, "Person", {"born": 1970})
    assert raised.value.code == "ambiguous"


def distances(edges, start):
    found, waiting = {start: 0}, deque([start])
    while waiting:
        here = waiting.popleft()
        for there in {
            b if a == here else a for a, b in edges if here in (a, b)
        } - found.keys():
            found[there] = found[here] + 1
            waiting.append(there)
    return found


def test_paths_and_pages_of_neighbors_agree_with_python(connect):
    chance, graph = random.Random(2), connect(shop())
    names = [f"p{n:02}" for n in range(30)]
    edges = sorted({tuple(chance.sample(names, 2)) for _ in range(36)})
    graph.bulk_create_nodes("Person", [{"name": name} for name in names])
    graph.bulk_create_relationships(
        "KNOWS", [link({"name": a}, {"name": b}) for a, b in edges]
    )
    for _ in range(60):
        a, b, depth = chance.choice(names), chance.choice(names), chance.randint(1, 4)
        rows = graph.find_path(
            "Person", {"name": a}, "Person", {"name": b}, max_depth=depth
        )
        distance = distances(edges, a).get(b, 99)
        assert [row.length for row in rows] == ([distance] if distance <= depth else [])
        for row in rows:
            walked = [node["properties"]["name"] for node in row.nodes]
            assert (walked[0], walked[-1]) == (a, b)
            for here, there, step in zip(
                walked, walked[1:], row.relationships, strict=False
            ):
                assert (
                    (here, there) if step["direction"] == "out" else (there, here)
                ) in edges

        expected = [y for x, y in edges if x == a] + [x for x, y in edges if y == a]
        pages = [
            neighbors(graph, "Person", {"name": a}, limit=2, offset=o)
            for o in (0, 2, 4, 6)
        ]
        assert [row[3] for page in pages for row in page] == expected
