"""Seeded random manifests build, import, type-check and store what they declare."""

import json
import random
import shutil
import subprocess
import sys

import pytest

from tests.support import odd
from tests.support.packages import folder_of, package

# For each type: a value, and rules that it meets.
SAMPLES = {
    "string": (
        "ab",
        {"enum": ["ab", "no"], "pattern": "^a", "min_length": 1, "max_length": 9},
    ),
    "integer": (3, {"enum": [3, 4], "minimum": -1.5, "maximum": 2**40}),
    "float": (1.5, {"enum": [1.5, 2], "minimum": 0, "maximum": 1e9}),
    "boolean": (False, {"enum": [False]}),
    "date": ("2020-01-02", {"enum": ["2020-01-02"]}),
    "datetime": ("2020-01-02T03:04:05+00:00", {}),
    "local_datetime": ("2020-01-02T03:04:05", {}),
    "time": ("03:04:05+01:00", {}),
    "local_time": ("03:04:05", {}),
    "duration": ("P1M", {}),
    "point": ({"x": 1.0, "y": 2.0}, {}),
    "any": (7, {}),
}
SEEDS = range(5)


def random_property(chance):
    kind = chance.choice(list(SAMPLES))
    value, rules = SAMPLES[kind]
    if chance.random() < 0.3 and kind != "any":
        kind, value = f"list<{kind}>", [value]
    fields = rules | {"default": value, "required": True, "index": True}
    return {"type": kind} | {
        k: v for k, v in fields.items() if chance.random() < 0.4
    }, value


def random_manifest(seed):
    """A manifest, and a valid node for each of its labels."""
    chance = random.Random(seed)
    names = iter(chance.sample(odd.PROPERTIES, len(odd.PROPERTIES)))
    nodes, examples = {}, {}
    for label in chance.sample(odd.LABELS, chance.randint(1, 4)):
        drawn = {
            next(names): random_property(chance) for _ in range(chance.randint(0, 7))
        }
        node = {"properties": {name: declared for name, (declared, _) in drawn.items()}}
        example = {name: value for name, (_, value) in drawn.items()}
        keyless = [
            name for name, other in nodes.items() if other.keys() == {"properties"}
        ]
        if keyless and chance.random() < 0.6:
            node["extends"] = chance.choice(keyless)
            example = examples[node["extends"]] | example
        if drawn and chance.random() < 0.6:
            node["key"] = list(drawn)[: chance.randint(1, 2)]
        nodes[label], examples[label] = node, example
    pairs = [chance.choices(list(nodes), k=2) for _ in range(seed % 3)]
    label, node = next(iter(nodes.items()))
    escaped = [
        name.replace("`", "``")
        for name in (label, *node["properties"])
        if "\\" not in name
    ]
    tests = "".join(f" AND n.`{name}` = $p{n}" for n, name in enumerate(escaped[1:]))
    manifest = {
        "nodes": nodes,
        "relationships": {"R": {"pairs": pairs}} if pairs else {},
        "generate": ["read", "write", "delete"],
        "tools": [{"name": "own", "cypher": f"MATCH (n) WHERE true{tests} RETURN n"}],
    }
    return json.dumps(manifest), examples


@pytest.mark.parametrize("seed", SEEDS)
def test_nodes_are_stored_and_found(seed):
    manifest, examples = random_manifest(seed)
    with package(manifest).connect(":memory:") as graph:
        graph.setup()
        for label, example in examples.items():
            created = graph.call("create_node", {"label": label, "properties": example})
            assert created.ok, created.text
            found = graph.call("search_nodes", {"label": label, "filters": example})
            assert found.rows == created.rows
            assert found.rows[0].items() >= example.items()
        assert "invalid-arguments" in graph.call("own", {"unknown": 1}).text


def test_they_pass_ruff_and_strict_mypy(tmp_path):
    for seed in SEEDS:
        shutil.copytree(
            folder_of(package(random_manifest(seed)[0])), tmp_path / f"p{seed}"
        )
    for tool in (["ruff", "check", "--isolated"], ["mypy", "--strict"]):
        subprocess.run([sys.executable, "-m", *tool, "."], cwd=tmp_path, check=True)


def test_enums_of_dates_and_floats_are_enforced():
    properties = {
        "d": {"type": "date", "enum": ["2020-01-02"]},
        "f": {"type": "float", "enum": [1.5]},
    }
    built = package(
        json.dumps(
            {"nodes": {"A": {"properties": properties}}, "generate": ["create_node"]}
        )
    )
    for wrong in ({"d": "2020-01-03"}, {"f": 2}):
        with pytest.raises(built.ToolError, match="one of"):
            built.handle_tool_call("create_node", {"label": "A", "properties": wrong})
