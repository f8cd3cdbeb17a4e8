import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import kglite
import pytest

from kggen.runtime.engines.kglite_shortcuts import narrowed
from kggen.runtime.values import PropertyName
from tests.support.packages import folder_of
from tests.support.shop import ANN, BO, SAW, fill, shop, snapshot

PEOPLE = "search_nodes", {"label": "Person"}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "graph.kgl"


def test_only_setup_or_a_write_creates_the_file(path):
    with shop().connect(path) as graph:
        assert "does not exist" in graph.call(*PEOPLE).error.message
        with pytest.raises(shop().ToolError):
            graph.execute("MATCH (n) RETURN n")
        assert graph.setup(dry_run=True)
        assert list(path.parent.iterdir()) == []
        graph.execute("CREATE (:Person {name: 'Ann'})")
        graph.execute("CREATE (:Person {name: 'Bo', born: 1970, unheard_of: 1})")
    with shop().connect(path) as graph:
        assert len(graph.call(*PEOPLE).rows) == 2
        assert graph.execute("MATCH (p:Person {never: 1}) RETURN p") == []


def test_nodes_can_be_created_after_deleting_and_reopening(path):
    for number in range(4):
        with shop().connect(path) as graph:
            graph.bulk_create_nodes("Person", [{"name": f"{number}{c}"} for c in "abc"])
            graph.delete_node("Person", {"name": f"{number}a"})
    with shop().connect(path) as graph:
        assert len(graph.search_nodes("Person")) == 8


def test_readers_share_a_file_and_a_second_writer_is_told(path):
    with shop().connect(path) as graph:
        fill(graph)
    with shop().connect(path) as reader, shop().connect(path) as writer:
        assert len(reader.born_in(1970)) == len(writer.born_in(1970)) == 2
        writer.update_node("Person", ANN, {"born": 1971})
        refused = reader.call(
            "create_node", {"label": "Person", "properties": {"name": "Di"}}
        )
        assert (refused.error.code, "another writer" in refused.text) == (
            "unavailable",
            True,
        )
        writer.close()
        assert reader.born_in(1970) == [BO]


def test_a_store_from_elsewhere_is_read_as_it_is_and_kept_whole(path):
    with kglite.open(str(path)) as theirs:
        theirs.cypher(
            "CREATE (:Item {maker: 'Acme', id: 1, name: 'saw', title: 'Big Saw'})"
        )
    with shop().connect(path) as graph:
        change = {
            "label": "Item",
            "match_properties": SAW,
            "properties": {"name": "axe"},
        }
        assert graph.call("update_node", change).error.code == "refused"
        (item,) = graph.update_node("Item", SAW, {"price": 2.5})
        assert (item.name, item.title, item.price) == ("saw", "Big Saw", 2.5)


def test_a_store_of_format_1_opens_whole(path):
    shutil.copy(Path(__file__).with_name("format_1.kgl"), path)
    with shop().connect(path) as old, shop().connect(":memory:") as new:
        assert snapshot(old) == snapshot(fill(new))
        assert old.update_node("Item", SAW, {"name": "x"})[0].title == "Saw"


def test_a_newer_format_and_a_damaged_file_are_errors(path):
    with kglite.open(str(path)) as newer:
        newer.cypher(
            "CREATE CONSTRAINT kggen_store_2 FOR (n:_Kggen) REQUIRE n.v IS UNIQUE"
        )
    with shop().connect(path) as graph:
        assert "newer kggen" in graph.call(*PEOPLE).text
        path.write_bytes(b"not a graph")
        assert graph.call(*PEOPLE).error.code == "unavailable"
        assert not graph.call("create_node", {"label": "Person", "properties": ANN}).ok
    assert path.read_bytes() == b"not a graph"


WRITER = """
import itertools, sys, {package} as tools
for n in itertools.count():
    with tools.connect(sys.argv[1]) as graph:
        for m in range(5):
            name = f"{{sys.argv[2]}}-{{n}}-{{m}}"
            graph.bulk_create_nodes("Person", [{{"name": name}}, {{"name": name + "'"}}])
            print(name, flush=True)
"""


def test_a_killed_writer_loses_no_acknowledged_write(path):
    chance, acknowledged = random.Random(3), set()
    for life in range(5):
        command = [
            sys.executable,
            "-c",
            WRITER.format(package=shop().__name__),
            path,
            str(life),
        ]
        with subprocess.Popen(
            command, cwd=folder_of(shop()).parent, stdout=subprocess.PIPE, text=True
        ) as writer:
            acknowledged.add(writer.stdout.readline().strip())
            time.sleep(chance.uniform(0, 0.1))
            writer.kill()
            acknowledged.update(writer.stdout.read().split("\n")[:-1])
        with shop().connect(path) as graph:
            stored = [
                row["name"]
                for row in graph.execute("MATCH (p:Person) RETURN p.name AS name")
            ]
        assert acknowledged <= set(stored)
        assert len(stored) == 2 * len({name.rstrip("'") for name in stored})


def test_neo4j_spellings_that_kglite_lacks(shop_graph):
    cypher = """
        /* a block comment */ MATCH (p:Person {name: $`the name`})-[r:BOUGHT]->(i)
        WITH r, collect(i) AS items, p.name AS name
        RETURN r {.type, name} AS deal, [x IN items | x {.title, n: 1}] AS items
    """
    assert shop_graph.execute(cypher, {"the name": "Ann"}) == [
        {"deal": {"type": "gift", "name": "Ann"}, "items": [{"title": "Saw", "n": 1}]}
    ]
    with pytest.raises(shop().ToolError):
        shop_graph.execute("RETURN 1 AS a; CREATE (:Person)")


def test_distinct_counts_every_row_that_passes_the_test(shop_graph):
    shop_graph.create_relationship("BOUGHT", BO, SAW)
    for buyer in ("Ann", "Bo"):
        cypher = """
            MATCH (p:Person) MATCH (p)-[:BOUGHT]->(i:Item) WHERE p.name + i.title = $both
            RETURN count(DISTINCT i) AS items
        """
        assert shop_graph.execute(cypher, {"both": f"{buyer}Saw"}) == [{"items": 1}]


COMPUTED = [
    ("[k IN keys(end) WHERE end[k] = 'Top' | k]", ["name"]),
    ("[k IN ['name', 'type'] | end[k]][1..]", ["toy"]),
    ("'title' IN keys(end) OR end.id IN [n IN [1] | n + 2]", False),
    ("CASE end.id WHEN 2 THEN end.name END", "Top"),
    ("[k IN keys({`år`: 1}) | [k, {`år`: 1}.`år`]]", [["år", 1]]),
    ("duration.between(date('1990-01-31'), date('2020-03-01')).years", 30),
]


def test_what_a_statement_computes_is_as_on_neo4j(shop_graph):
    for expression, value in COMPUTED:
        cypher = f"MATCH (end:Item {{id: 2}}) RETURN {expression} AS value"
        assert shop_graph.execute(cypher) == [{"value": value}]


def test_a_pattern_takes_its_properties_from_a_map(shop_graph):
    cypher = "CREATE (a:Person $a)-[r:KNOWS $r]->(b:Person $b) RETURN a, r, b"
    maps = {"a": {"name": "Di", "odd ` key": [1]}, "r": {"type": "x"}, "b": {}}
    assert shop_graph.execute(cypher, maps) == [maps]


def test_deleting_a_connected_node_is_a_conflict(shop_graph):
    with pytest.raises(shop().ToolError) as raised:
        shop_graph.execute("MATCH (p:Person) DELETE p")
    assert raised.value.code == "conflict"


def test_generated_searches_are_narrowed_for_kglite():
    """The shortcuts match the templates' text, and would lapse unseen if that changed."""
    filters = [{"property": PropertyName("name"), "op": "eq", "value": "x"}]
    cypher, params = shop().handle_tool_call(
        "search_nodes", {"label": "Item", "offset": 3}
    )
    cypher, params = narrowed(cypher, params | {"filters": filters})
    assert "WHERE (n.name = $filters_0)\n" in cypher
    assert "id(n) LIMIT 8\nWITH n SKIP 3\n" in cypher
    assert params["filters_0"] == "x"
