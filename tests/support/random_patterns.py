"""Random valid calls of `query_graph`, for the graph of `pattern_oracle`."""

from tests.support.pattern_oracle import KEYS, PAIRS, VALUES, names_in

COMPARISONS = ["eq", "ne", "lt", "lte", "gt", "gte"]


def _family(label):
    return ["Person", "Boss"] if label in ("Person", "Boss") else [label]


def _filters(chance, name):
    if chance.random() < 0.3:
        return []
    if name == "Item" and chance.random() < 0.1:
        return [
            {"property": p, "op": "eq", "value": chance.choice(VALUES[name][p])}
            for p in KEYS[name]
        ]
    filters = []
    for _ in range(chance.choice([0, 0, 0, 0, 1, 1, 2]) if VALUES[name] else 0):
        prop, values = chance.choice(list(VALUES[name].items()))
        op = chance.choice([*COMPARISONS, "eq", "in", "is_null", "not_null"])
        test = {"op": op, "value": chance.choice(values)}
        if op == "in":
            test["value"] = chance.sample(values, 2)
        elif op.endswith("null"):
            del test["value"]
        elif prop == "tags":
            test = {"op": "contains", "value": test["value"][0]}
        filters.append({"property": prop} | test)
    return filters


def _step(chance, labels):
    near = chance.choice(list(labels))
    ways = [
        (name, direction, label)
        for name, pairs in PAIRS.items()
        for pair in pairs
        for direction, (own, other) in (("out", pair), ("in", pair[::-1]))
        if own in _family(labels[near])
        for label in _family(other)
    ]
    name, direction, label = chance.choice(ways)
    step = {
        "from": near,
        "relationship": name,
        "label": label,
        "direction": chance.choice([direction, direction, "both"]),
        "filters": _filters(chance, label),
        "relationship_filters": _filters(chance, name),
        "optional": chance.random() < 0.25,
    }
    if sum(way[::2] == (name, label) for way in set(ways)) == 1:
        del step["direction"]
    alike = [v for v in labels if labels[v] in _family(label)]
    if alike and chance.random() < 0.15:
        step["same_as"] = chance.choice(alike)
    return step


def _measure(chance, call, properties):
    function = chance.choice(
        ["count", "count", "count", "sum", "sum", "avg", "min", "max"]
    )
    fitting = [
        text
        for text, values in properties.items()
        if function == "count"
        or type(values[0]) in (int, float)
        or (function in ("min", "max") and type(values[0]) is not list)
    ]
    if not fitting or (function == "count" and chance.random() < 0.7):
        return f"count({chance.choice(list(names_in(call)))})", [0, 1, 2]
    text = chance.choice(fitting)
    return f"{function}({text})", [0, 1, 2] if function == "count" else properties[text]


def random_call(chance):
    label = chance.choice(list(KEYS))
    call = {"label": label, "filters": _filters(chance, label), "steps": []}
    for _ in range(chance.choice([0, 1, 1, 2, 2, 2, 3, 3])):
        labels = {v: name for v, name in names_in(call).items() if name in KEYS}
        call["steps"].append(_step(chance, labels))
    names = names_in(call)
    properties = {
        f"{variable}.{name}": values
        for variable in names
        for name, values in VALUES[names[variable]].items()
    }
    options = [*names, *names, *properties]
    select = list(
        dict.fromkeys(chance.choices(options, k=chance.choice([0, 0, 1, 1, 1, 2, 3])))
    )
    sortable = [
        text
        for text in properties
        if (text in select or text[:2] in select) and not text.endswith("tags")
    ]
    if not select or chance.random() < 0.6:
        measure, values = _measure(chance, call, properties)
        select.insert(chance.randint(0, len(select)), measure)
        sortable += [measure] * 3
        if chance.random() < 0.3:
            test = {"op": chance.choice(COMPARISONS), "value": chance.choice(values)}
            call["having"] = [test]
    order = dict.fromkeys(
        chance.choices(sortable, k=chance.randint(0, 2)) if sortable else ()
    )
    order_by = ", ".join(text + chance.choice(["", " ASC", " DESC"]) for text in order)
    return call | {"select": select, "order_by": order_by}
