"""`query_graph`: what it refuses, what it teaches, and what its statements hold."""

import datetime as dt
import json

import pytest

from kggen.compiler import compile_manifest
from kggen.cypher.analysis import analyze
from kggen.cypher.lexer import tokenize
from kggen.tools.checker_schema import checker_schema
from tests.support.packages import folder_of, package
from tests.support.shop import ANN, BO, CY, SAW, TOP, fill, link, shop

FACTS = """
nodes:
  Firm: {key: name, properties: {name: string}}
  Odd `one`:
    properties: {"a, n1.b": integer, "x desc": integer, "f(y)": string}
relationships:
  OWNS: {from: Firm, to: Firm, properties: {since: date, until: date}}
  HAS-A: {from: Firm, to: Odd `one`}
temporal:
  entity: {label: Firm, name: name}
  valid_from: since
  valid_to: until
generate: [query_graph]
"""
NOTE = {
    "text": "x",
    "at": "2020-01-31T09:30:00",
    "closes": "17:00:00",
    "lasts": "P1DT2H",
    "place": {"latitude": 1.5, "longitude": 2.5},
    "extra": 7,
}
LONELY = "nodes: {Thing: {properties: {size: integer}}}"


def step(relationship, label, **more):
    return {"relationship": relationship, "label": label} | more


def where(name, op, value):
    return [{"property": name, "op": op, "value": value}]


def query(*steps, label="Person", select=("n0.name",), **more):
    return {"label": label, "steps": list(steps), "select": list(select)} | more


def values(graph, call):
    result = graph.call("query_graph", call)
    assert result.ok, result.text
    return [list(row.values()) for row in result.rows]


BOUGHT, KNOWS = step("BOUGHT", "Item"), step("KNOWS", "Person", direction="both")
MANY = [f"n{n}.{p}" for n in range(4) for p in ("name", "born", "nick")]


@pytest.mark.parametrize(
    ("call", "says"),
    [
        (query(step("KNOWS", "Item")), "These do: (Person)-[:BOUGHT]->(Item), "),
        (query(step("SOLD", "Item"), label="Note"), "(Note)-[:ABOUT]->(Item)"),
        (
            query(step("KNOWS", "Item"), label="Item"),
            "Take two steps: (Item)<-[:BOUGHT]-(Person)-[:BOUGHT]->(Item)",
        ),
        (query(step("KNOWS", "Person")), '"in" for (Person)<-[:KNOWS]-(Person)'),
        (query(BOUGHT | {"direction": "in"}), 'Use "out"'),
        (query(BOUGHT | {"from": "n1"}), "steps[0].from"),
        (query(BOUGHT | {"same_as": "n0"}), "n0 is a Person"),
        (query(BOUGHT | {"hops": 2}), "steps[0].hops: unknown name"),
        (query(step("BUOGHT", "Item")), 'Did you mean "BOUGHT"'),
        (query(*[KNOWS] * 4), "at most 3"),
        (query(select=[]), "at least 1"),
        (query(KNOWS, KNOWS, KNOWS, select=MANY * 2), "at most 20"),
        (
            query(
                KNOWS,
                KNOWS,
                BOUGHT,
                select=[*MANY[:9], "n3.id", "n3.type", "n3.price", "r3.type"],
            ),
            "at most 12",
        ),
        (query(select=["n1"]), "one of n0 (Person)"),
        (query(select=["count(*)"]), "count(n0)"),
        (query(select=["n0.nmae"]), 'Did you mean "name"'),
        (query(select=["n0.name] AS x //"]), "not a property"),
        (query(select=["collect(n0.name)"]), "Valid: count, sum"),
        (query(select=["sum(DISTINCT n0.born)"]), "does not start with"),
        (query(select=["sum(n0.name)"]), "takes numbers"),
        (query(select=["max(n0)"]), "takes a property"),
        (query(label="Item", select=["min(n0.tags)"]), "has no order"),
        (query(select=["count(n0)", "max(n0.born)"]), "one measure"),
        (query(select=["n0." + " " * 5000]), "longer than"),
        (query(having=[{"op": "gt", "value": 1}]), "needs a measure"),
        (query(select=["count(n0)"], having={"op": "gt", "value": "x"}), "whole"),
        (query(select=["count(n0)"], having={"op": "gt", "value": None}), "value"),
        (query(order_by="n0.born"), "must be in select"),
        (query(select=["n0"], order_by="count(n0)"), "must be in select"),
        (query(select=["n0"], order_by="n0 DESC"), "name a property"),
        (query(select=["n0.secret"]), "not a property"),
        (query(select=["n0"], order_by="n0.secret"), "not a property"),
        (query(BOUGHT, select=["max(r1.card)"]), "not a property"),
        (
            query(BOUGHT | {"relationship_filters": {"card": "x"}}),
            "steps[0].relationship_filters[0].property",
        ),
    ],
)
def test_a_mistake_is_refused_with_its_cure(call, says):
    with pytest.raises(shop().ToolError) as raised:
        shop().handle_tool_call("query_graph", call)
    assert raised.value.code == "invalid-arguments"
    assert says in raised.value.message
    assert len(raised.value.message) < 500


def test_a_later_step_does_not_multiply_a_sum(connect):
    graph = fill(connect(shop()))
    graph.bulk_create_relationships(
        "BOUGHT", [link(ANN, TOP, count=5), link(BO, SAW, count=5)]
    )
    call = query(BOUGHT, step("BOUGHT", "Person"), select=["n0.name", "sum(r1.count)"])
    graph.create_relationship("BOUGHT", CY, TOP)
    assert values(graph, call) == [["Ann", 6], ["Bo", 6], ["Cy", 1]]


def test_a_node_counts_if_any_of_its_matches_passes(connect):
    graph = fill(connect(shop()))
    graph.bulk_create_relationships("BOUGHT", [link(BO, SAW), link(CY, SAW)])
    call = query(BOUGHT, step("BOUGHT", "Person"))
    for select, expected in [
        (["count(n2)"], [[3]]),
        (["count(n2.name)"], [[3]]),
        (["min(n2.name)"], [["Ann"]]),
        (["n2.born", "count(n2)"], [[1970, 2], [1990, 1]]),
        (["n2.name"], [["Ann"], ["Bo"], ["Cy"]]),
    ]:
        assert values(graph, call | {"select": select}) == expected


def test_what_strict_and_careless_models_send(connect):
    graph = fill(connect(shop()))
    padding = {"filters": [], "relationship_filters": [], "same_as": "", "from": ""}
    call = query(
        step("bought", "item", direction=None, optional=True, **padding),
        select=["N0.Name", "COUNT(DISTINCT n1)"],
        having=[{"op": "lt", "value": "1"}],
        order_by="count( n1 ) desc",
    )
    result = graph.call("query_graph", call | {"steps": json.dumps(call["steps"])})
    assert result.text == '1 row(s):\nN0.Name\tCOUNT(DISTINCT n1)\n"Cy"\t0'


def test_values_of_every_type(connect):
    graph = connect(shop())
    graph.bulk_create_nodes("Note", [NOTE, NOTE, {"text": "y"}])
    call = query(label="Note", select=[*(f"n0.{p}" for p in NOTE), "count(n0)"])
    assert values(graph, call) == [[*NOTE.values(), 2], ["y", *[None] * 5, 1]]
    latest = {"having": [{"op": "eq", "value": "2020-01-31"}]}
    assert graph.query_graph("Note", ["n0.text", "max(n0.at)"], **latest) == [
        {"n0.text": "x", "max(n0.at)": dt.datetime.fromisoformat(NOTE["at"])}
    ]


def test_filters_on_values_of_every_type(connect):
    graph = connect(shop())
    item = SAW | {"seen": "2020-01-31T09:30:00+02:00", "tags": ["a"], "sold": False}
    graph.bulk_create_nodes("Item", [item, TOP | {"name": "Top"}])
    graph.bulk_create_nodes("Note", [NOTE, {"code": "y"}])
    wanted = [("Note", pair) for pair in NOTE.items()] + [
        ("Item", pair)
        for pair in [("seen", "2020-01-31T07:30:00Z"), ("tags", ["a"]), ("sold", False)]
    ]
    for label, pair in wanted:
        call = query(label=label, select=["count(n0)"], filters=dict([pair]))
        assert values(graph, call) == [[1]], pair


WIDE = query(
    step("SOLD", "Item", filters=SAW),
    step("BOUGHT", "Person", relationship_filters=where("type", "contains", "GIF")),
    KNOWS | {"optional": True, "filters": where("born", "gt", 1900)},
    select=["n2", "r2", "n3.name", "sum(n0.born)"],
    having=[{"op": "gt", "value": 0}],
    order_by="n2.born DESC",
)


def test_a_bare_driver_gets_named_visible_values_and_a_limit(driver):
    def bare(call):
        found = driver.execute_query(*shop().handle_tool_call("query_graph", call))
        return [record.data() for record in found.records]

    with shop().connect(driver) as graph:
        graph.setup()
        fill(graph)
    names = [["n2.name", "n2.born", "n2.nick"], ["r2.count", "r2.type"]]
    assert bare(WIDE) == [
        {
            "columns": [*names, "n3.name", "sum(n0.born)"],
            "values": [["Ann", 1970, None], [1, "gift"], "Bo", 1990],
        }
    ]
    assert [row["values"] for row in bare(query(limit=2))] == [["Ann"], ["Bo"]]


def test_a_statement_holds_only_frozen_text_and_passes_the_checker():
    folder = folder_of(shop())
    cypher, _ = shop().handle_tool_call("query_graph", WIDE)
    files = ["tools/query_graph", "nodes/*", "relationships/*"]
    lines = {
        line
        for name in files
        for file in folder.glob(f"{name}.cypher")
        for line in file.read_text().split("\n// name: pattern ", 1)[-1].splitlines()
    }
    frozen = {tuple(t.text for t in tokenize(line)[:-1]) for line in lines} - {()}
    tokens = tuple(token.text for token in tokenize(cypher)[:-1])
    ends = {0}
    for at in range(len(tokens)):
        if at in ends:
            pieces = [*frozen, (",",), ("AND",)]
            ends |= {at + len(p) for p in pieces if tokens[at : at + len(p)] == p}
    assert len(tokens) in ends
    schema = checker_schema(compile_manifest(folder.with_suffix(".yaml")).graph)
    # Only visible names reach n[...], which the checker cannot know.
    assert {p.code for p in analyze(cypher, schema).problems} <= {"hidden-property"}


def test_it_starts_at_the_best_node_wherever_that_is():
    call = query(
        KNOWS | {"filters": {"born": 1970}},
        KNOWS | {"filters": {"nick": "x"}},
        KNOWS | {"filters": {"name": "x"}, "optional": True},
        filters=where("born", "gt", 1900),
    )
    cypher, _ = shop().handle_tool_call("query_graph", call)
    assert cypher.startswith("CALL () {\nMATCH (n2:Person)\nWHERE n2.nick IN ")


@pytest.mark.parametrize("manifest", [None, FACTS, LONELY], ids=["shop", "odd", "one"])
def test_the_example_in_the_prompt_is_a_valid_call(manifest):
    built = package(manifest) if manifest else shop()
    prompt = built.schema_context_for_prompt().splitlines()
    (example,) = (line for line in prompt if '"select"' in line)
    with built.connect(":memory:") as graph:
        assert graph.call("query_graph", example).ok


def test_odd_names(connect):
    graph = connect(package(FACTS))
    graph.execute(
        "CREATE (f:Firm {name: 'A'}) WITH f UNWIND [1, 2] AS i "
        "CREATE (f)-[:`HAS-A`]->(:`Odd ``one``` {`a, n1.b`: i, `x desc`: -i, `f(y)`: 'z'})"
    )
    select = ["n1.a, n1.b", "n1.x desc", "max(n1.f(y))"]
    call = query(step("HAS-A", "Odd `one`"), label="Firm", select=select)
    rising = [[1, -1, "z"], [2, -2, "z"]]
    assert values(graph, call | {"order_by": "n1.x desc"}) == rising[::-1]
    assert values(graph, call | {"order_by": "n1.x desc DESC"}) == rising
    assert values(graph, call | {"order_by": "n1.a, n1.b DESC"}) == rising[::-1]


def test_as_of_leaves_out_facts_of_other_times(connect):
    graph = connect(package(FACTS))
    graph.execute(
        "CREATE (a:Firm {name: 'A'}), (b:Firm {name: 'B'}), (c:Firm {name: 'C'}), "
        "(a)-[:OWNS {since: date('2001-01-01'), until: date('2010-01-01')}]->(b), "
        "(c)-[:OWNS {since: date('2010-01-01')}]->(b)"
    )
    owns = step("OWNS", "Firm", direction="out")
    owners = query(owns, label="Firm")
    assert values(graph, owners) == [["C"]]
    assert values(graph, owners | {"as_of": "2009-12-31"}) == [["A"]]
    assert values(graph, owners | {"as_of": "2010-01-01"}) == [["C"]]
    assert values(graph, owners | {"as_of": "any"}) == [["A"], ["C"]]
    counts = query(
        owns | {"optional": True}, label="Firm", select=["n0.name", "count(r1)"]
    )
    assert values(graph, counts) == [["A", 0], ["B", 0], ["C", 1]]
    text = graph.call("query_graph", owners).text
    assert "As of now" in text and 'as_of="any"' in text
    assert "as_of" in graph.call("query_graph", owners | {"as_of": "x"}).error.message


def test_a_pattern_that_explodes_is_stopped():
    with shop().connect(":memory:") as graph:
        graph.execute("UNWIND range(1, 60) AS i CREATE (:Person {name: toString(i)})")
        graph.execute("MATCH (a:Person), (b:Person) CREATE (a)-[:KNOWS]->(b)")
        call = query(KNOWS, KNOWS, KNOWS, select=["n0", "n1", "n2", "n3"])
        assert graph.call("query_graph", call).error.code == "too-many-rows"
        assert values(graph, query(select=["count(n0)"])) == [[60]]
