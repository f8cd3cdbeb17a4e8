"""Random filters, orders and pages against plain Python."""

import datetime as dt
import operator
import random

import pytest

from tests.support.shop import shop

WORDS = ["saw", "Saw", "sawdust", "Top", "é", "a'b", 'a"b', "Z", "", "😀 x"]
ZONES = [dt.timezone(dt.timedelta(hours=hours)) for hours in (-7, 0, 2)]
DRAW = {
    "maker": lambda r: r.choice(["Acme", "acme", "Bolt"]),
    "id": lambda r: r.randrange(-3, 40),
    "name": lambda r: r.choice(WORDS),
    "title": lambda r: r.choice(WORDS),
    "type": lambda r: r.choice(["tool", "toy"]),
    "price": lambda r: r.choice([-1.5, 0.0, 2.0, 2.25, 1e18]),
    "tags": lambda r: r.sample(WORDS, r.randrange(3)),
    "sizes": lambda r: r.sample(range(4), r.randrange(3)),
    "added": lambda r: dt.date(2020, 1, r.randrange(1, 5)),
    # One zone for each instant, since engines order the same instant differently.
    "seen": lambda r: dt.datetime(
        2020, 1, (n := r.randrange(1, 7)), 23, tzinfo=ZONES[n % 3]
    ),
    "sold": lambda r: r.random() < 0.5,
}
TESTS = {
    "eq": operator.eq,
    "ne": operator.ne,
    "lt": operator.lt,
    "lte": operator.le,
    "gt": operator.gt,
    "gte": operator.ge,
    "in": lambda stored, values: stored in values,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
    "contains": lambda stored, part: (
        part.lower() in stored.lower()
        if isinstance(stored, str)
        else str(part).lower() in [str(item).lower() for item in stored]
    ),
}
LISTS = ("tags", "sizes")


def random_items(chance):
    items = {}
    for _ in range(90):
        item = {name: draw(chance) for name, draw in DRAW.items()}
        for name in DRAW.keys() - {"maker", "id", "type"}:
            if random.Random(str((item["maker"], item["id"], name))).random() < 0.3:
                item[name] = None
        items[item["maker"], item["id"]] = item
    return list(items.values())


def random_filter(chance):
    name = chance.choice(list(DRAW))
    value = DRAW[name](chance)
    ops = ["eq", "ne", "in", "is_null", "not_null"]
    ops += ["contains"] if name in LISTS else ["lt", "lte", "gt", "gte"]
    ops += ["contains", "starts_with", "ends_with"] if isinstance(value, str) else []
    op = chance.choice(ops)
    if op == "in":
        value = [DRAW[name](chance) for _ in range(chance.randrange(4))]
    elif op == "contains" and name in LISTS:
        value = chance.choice(WORDS) if name == "tags" else chance.randrange(4)
    elif name == "seen":
        value = value.astimezone(chance.choice(ZONES))
    return {"property": name, "op": op} | ({} if "null" in op else {"value": value})


def holds(item, test):
    stored = item[test["property"]]
    if "null" in test["op"]:
        return (stored is None) == (test["op"] == "is_null")
    return stored is not None and TESTS[test["op"]](stored, test["value"])


def in_order(items, name, descending):
    by_key = sorted(items, key=operator.itemgetter("maker", "id"))
    valued = [item for item in by_key if item[name] is not None]
    valued.sort(key=operator.itemgetter(name), reverse=descending)
    return valued + [item for item in by_key if item[name] is None]


def all_pages(graph, size, **arguments):
    rows = []
    while True:
        page = graph.search_nodes("Item", limit=size, offset=len(rows), **arguments)
        rows += page
        if len(page) < size:
            return rows


@pytest.mark.parametrize("address", ["kglite", "neo4j", "cypher25"], indirect=True)
def test_searches_agree_with_python(connect):
    chance = random.Random(1)
    graph, items = connect(shop()), random_items(chance)
    graph.bulk_create_nodes("Item", items)
    found_some = 0
    for _ in range(250):
        filters = [random_filter(chance) for _ in range(chance.randrange(3))]
        if chance.random() < 0.1:
            one = chance.choice(items)
            filters += [
                {"property": p, "op": "eq", "value": one[p]} for p in ("id", "maker")
            ]
        expected = [item for item in items if all(holds(item, f) for f in filters)]
        name = chance.choice([None, None, *(n for n in DRAW if n not in LISTS)])
        descending = chance.random() < 0.5
        order = name and name + " DESC" * descending
        rows = all_pages(
            graph, chance.choice([13, 40]), filters=filters, order_by=order
        )
        if name is None:
            rows, name = in_order(rows, "id", descending), "id"
        assert rows == in_order(expected, name, descending), (filters, order)
        found_some += bool(rows)
    assert found_some > 150


def test_a_node_without_its_key_is_still_listed(shop_graph):
    shop_graph.execute("CREATE (:Person {born: 2000})")
    names = [row.name for row in shop_graph.search_nodes("Person")]
    assert names == ["Ann", "Bo", "Cy", None]


def test_a_bare_date_covers_its_whole_day(connect):
    graph = connect(shop())
    moments = ["2020-01-01T23:59:59Z", "2020-01-02T10:00:00Z", "2020-01-03T00:00:00Z"]
    items = [{"maker": "m", "id": n, "seen": at} for n, at in enumerate(moments)]
    graph.bulk_create_nodes("Item", items)
    for op, ids in {"eq": [1], "ne": [0, 2], "lte": [0, 1], "gt": [2]}.items():
        test = {"property": "seen", "op": op, "value": "2020-01-02"}
        assert [row.id for row in graph.search_nodes("Item", filters=[test])] == ids
