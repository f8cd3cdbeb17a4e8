"""What `query_graph` should answer, by brute force over a small graph in Python."""

import datetime as dt
import operator
from collections import defaultdict
from dataclasses import dataclass

import pytest

MANIFEST = """
nodes:
  Person:
    key: name
    properties:
      name: string
      age: {type: integer, index: true}
      type: string
      secret: {type: string, hidden: true}
  Boss:
    extends: Person
    properties: {bonus: float}
  Item:
    key: [maker, id]
    properties:
      maker: string
      id: integer
      price: {type: float, index: true}
      tags: list<string>
  Note:
    properties: {title: string, day: date, done: boolean}
relationships:
  BOUGHT:
    from: Person
    to: Item
    properties: {count: integer, type: string, card: {type: string, hidden: true}}
  KNOWS: {from: Person, to: Person, properties: {weight: float}}
  MANAGES: {from: Boss, to: Person}
  ABOUT: {pairs: [[Note, Boss], [Note, Item], [Item, Person]]}
limits: {max_rows: 100000, max_bytes: 100000000}
"""

_PERSON = {"name": list("abcdefg"), "age": [-1, 0, 30, 41], "type": ["x", "Y", ""]}
VALUES = {
    "Person": _PERSON,
    "Boss": _PERSON | {"bonus": [0.5, 2.0]},
    "Item": {
        "maker": ["acme", "zed"],
        "id": [1, 2, 10],
        "price": [0.25, 1.0, 8.5],
        "tags": [["a"], ["a", "b"], ["c"]],
    },
    "Note": {
        "title": ["p", "q"],
        "day": ["2020-01-31", "2021-06-01"],
        "done": [True, False],
    },
    "BOUGHT": {"count": [1, 2, 5], "type": ["gift", "own"]},
    "KNOWS": {"weight": [0.5, 1.5]},
    "MANAGES": {},
    "ABOUT": {},
}
KEYS = {"Person": ["name"], "Boss": ["name"], "Item": ["maker", "id"], "Note": []}
PAIRS = {
    "BOUGHT": [("Person", "Item")],
    "KNOWS": [("Person", "Person")],
    "MANAGES": [("Boss", "Person")],
    "ABOUT": [("Note", "Boss"), ("Note", "Item"), ("Item", "Person")],
}
TESTS = {
    **{op: getattr(operator, op) for op in ("eq", "ne", "lt", "gt")},
    "lte": operator.le,
    "gte": operator.ge,
    "in": lambda have, wanted: have in wanted,
    "contains": operator.contains,
    "not_null": lambda have, wanted: True,
}


@dataclass(eq=False)
class Thing:
    """A node with its labels, or a relationship with its type and ends."""

    names: list
    properties: dict
    ends: tuple = ()
    id: str = ""


def fill(graph, chance):
    """Random data with loops, parallel relationships and undeclared pairs."""

    def properties(name, /, **key):
        drawn = {p: chance.choice(values) for p, values in VALUES[name].items()}
        return {p: v for p, v in drawn.items() if chance.random() < 0.8} | key

    nodes = [
        Thing(names, properties(names[-1], name=name))
        for name in _PERSON["name"]
        for names in [["Person", "Boss"] if name in "bdg" else ["Person"]]
    ]
    for maker in VALUES["Item"]["maker"]:
        for number in VALUES["Item"]["id"]:
            nodes.append(Thing(["Item"], properties("Item", maker=maker, id=number)))
    nodes += [Thing(["Note"], properties("Note")) for _ in range(6)]
    chance.shuffle(nodes)
    for number, node in enumerate(nodes):
        stored = {
            p: dt.date.fromisoformat(v) if p == "day" else v
            for p, v in node.properties.items()
        }
        node.id = graph.execute(
            f"CREATE (n:{':'.join(node.names)}) SET n += $p RETURN elementId(n) AS id",
            {"p": stored | {"number": number, "secret": "hidden"}},
        )[0]["id"]
    links = []
    for name, pairs in PAIRS.items():
        for _ in range(22):
            pair = chance.choice(pairs) if chance.random() < 0.7 else (None, None)
            ends = [
                chance.choice([n for n in nodes if label in (None, *n.names)])
                for label in pair
            ]
            links.append(Thing([name], properties(name), tuple(ends)))
            graph.execute(
                "MATCH (a) WHERE a.number = $a MATCH (b) WHERE b.number = $b "
                f"CREATE (a)-[r:{name}]->(b) SET r += $p",
                dict(zip("ab", map(nodes.index, ends), strict=True))
                | {"p": links[-1].properties | {"card": "hidden"}},
            )
    return nodes, links


def _holds(have, test):
    if have is None or test["op"] == "is_null":
        return have is None and test["op"] == "is_null"
    return TESTS[test["op"]](have, test.get("value"))


def _is(thing, name, filters):
    return name in thing.names and all(
        _holds(thing.properties.get(f["property"]), f) for f in filters or ()
    )


def _extensions(match, number, step, links):
    for link in links:
        source, target = link.ends
        if (
            link in match.values()
            or not _is(link, step["relationship"], step.get("relationship_filters"))
            or not any(
                a in source.names and b in target.names
                for a, b in PAIRS[step["relationship"]]
            )
        ):
            continue
        for way, near, far in (("out", source, target), ("in", target, source)):
            if (
                step.get("direction", "both") in (way, "both")
                and near is match[step["from"]]
                and _is(far, step["label"], step.get("filters"))
                and far is match.get(step.get("same_as"), far)
            ):
                yield match | {f"n{number}": far, f"r{number}": link}


def _matches(stored, call):
    nodes, links = stored
    steps = dict(enumerate(call.get("steps", ()), 1))
    optional = set()
    for number, step in steps.items():
        if step.get("optional") or optional & {step["from"], step.get("same_as")}:
            optional.add(f"n{number}")
    found = [{"n0": n} for n in nodes if _is(n, call["label"], call.get("filters"))]
    for number in sorted(steps, key=lambda number: f"n{number}" in optional):
        nothing = {f"n{number}": None, f"r{number}": None}
        found = [
            longer
            for match in found
            for longer in list(_extensions(match, number, steps[number], links))
            or [match | nothing] * (f"n{number}" in optional)
        ]
    return found


def _read(match, text):
    variable, _, name = text.partition(".")
    thing = match[variable]
    value = thing.properties.get(name) if thing and name else thing
    return tuple(value) if isinstance(value, list) else value


def _measure(text, matches):
    function, inner = text.rstrip(")").split("(")
    once = {match[inner[:2]]: _read(match, inner) for match in matches}
    values = [value for value in once.values() if value is not None]
    if function == "count":
        return len(set(values))
    if function == "sum":
        return sum(values)
    if function == "avg":
        return sum(values) / len(values) if values else None
    return {"min": min, "max": max}[function](values, default=None)


def answer(stored, call):
    """The rows in no order, with a Thing for each whole node or relationship."""
    plain = [text for text in call["select"] if "(" not in text]
    groups = defaultdict(list, {} if plain else {(): []})
    for match in _matches(stored, call):
        groups[tuple(_read(match, text) for text in plain)].append(match)
    rows = []
    for key, matches in groups.items():
        measure = {t: _measure(t, matches) for t in call["select"] if t not in plain}
        if all(_holds(*measure.values(), test) for test in call.get("having", ())):
            rows.append(dict(zip(plain, key, strict=True)) | measure)
    return rows


def names_in(call):
    """The label or type of each variable."""
    names = {"n0": call["label"]}
    for number, step in enumerate(call.get("steps", ()), 1):
        names |= {f"n{number}": step["label"], f"r{number}": step["relationship"]}
    return names


def _shown(value, name):
    if not isinstance(value, Thing):
        return list(value) if isinstance(value, tuple) else value
    identity = {"_id": value.id} if KEYS.get(name) == [] else {}
    return identity | {p: value.properties.get(p) for p in VALUES[name]}


def compare(call, rows, expected):
    names = names_in(call)
    order = [part.split() for part in call.get("order_by", "").split(",") if part]
    texts = [[text] for text in call["select"] if "(" not in text]

    def value(row, text):
        found = row[text] if text in row else _read(row, text)
        if isinstance(found, Thing):
            return [found.properties[p] for p in KEYS.get(names[text], ())]
        return found

    # A tie between relationships, or nodes with no key, may fall either way.
    fixed = []
    for part in order + texts:
        if part[0] in names and not KEYS.get(names[part[0]]):
            break
        fixed.append(part)
    for text, *descending in reversed(fixed):
        given = [row for row in expected if value(row, text) is not None]
        given.sort(key=lambda row: value(row, text), reverse=descending == ["DESC"])
        expected = given + [row for row in expected if value(row, text) is None]
    ties = defaultdict(list)
    for row in expected:
        shown = {text: _shown(row[text], names.get(text)) for text in call["select"]}
        ties[str([value(row, part[0]) for part in fixed])].append(shown)
    assert len(rows) == len(expected), call
    assert all(list(row) == call["select"] for row in rows), call
    left = list(rows)
    for tied in ties.values():
        taken, left = left[: len(tied)], left[len(tied) :]
        for row in tied:
            near = {
                text: pytest.approx(v) if text.startswith("avg") and v else v
                for text, v in row.items()
            }
            assert near in taken, call
            taken.remove(near)
