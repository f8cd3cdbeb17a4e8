import os
import re
import shutil
import subprocess
import sys

import pytest

from kggen.cli import main
from kggen.compiler import compile_manifest
from kggen.cypher.analysis import analyze
from kggen.runtime.statements import Statements
from kggen.tools.checker_schema import checker_schema
from tests.support.packages import ROOT, diagnostics, folder_of, package
from tests.support.shop import shop
from tests.tools.fact_graphs import TYPED, fill_typed, graphiti, typed

GRAPH = """
nodes:
  E: {key: name, properties: {name: string, n: integer, h: {type: string, hidden: true}}}
  Apart: {properties: {name: string}}
relationships:
  R:
    from: E
    to: E
    properties:
      {a: date, b: date, p: string, n: integer, subject: string, h: {type: date, hidden: true},
       v: {type: vector, dimensions: 2}}
generate: [read, write]
temporal: """
SOUND = "entity: {label: E}, valid_from: a"
ONE_TYPE = SOUND + ", predicate: {relationship: R, property: p}"


@pytest.mark.parametrize(
    ("section", "code", "place"),
    [
        ("valid_from: a", "missing-key", "temporal"),
        ("entity: {label: E}", "missing-key", "temporal"),
        ("entity: {name: name}, valid_from: a", "missing-key", "entity"),
        ("entity: 5, valid_from: a", "invalid-value", "5"),
        ("entity: {label: X}, valid_from: a", "unknown-label", "X"),
        ("entity: [{label: E}, {label: X}], valid_from: a", "unknown-label", "X"),
        ("entity: [{label: E}, {label: E}], valid_from: a", "duplicate-key", "E}]"),
        ("entity: {label: Apart}, valid_from: a", "wrong-endpoints", "Apart"),
        ("entity: {label: E, name: x}, valid_from: a", "unknown-property", "x"),
        ("entity: {label: E, name: n}, valid_from: a", "type-mismatch", "n}"),
        ("entity: {label: E, name: h}, valid_from: a", "hidden-property", "h"),
        ("entity: {label: E, aliases: n}, valid_from: a", "type-mismatch", "n}"),
        ("entity: {label: E}, valid_from: x", "unknown-property", "x"),
        ("entity: {label: E}, valid_from: n", "type-mismatch", "n}"),
        ("entity: {label: E}, valid_from: h", "hidden-property", "h"),
        (SOUND + ", valid_to: x", "unknown-property", "x"),
        (SOUND + ", valid_to: h", "hidden-property", "h"),
        (SOUND + ", valid_to: a", "invalid-value", "a}"),
        (SOUND + ", show: [p, x]", "unknown-property", "x"),
        (SOUND + ", show: h", "hidden-property", "h}"),
        (SOUND + ", show: [v]", "type-mismatch", "v]"),
        (SOUND + ", show: [subject]", "invalid-name", "subject"),
        (SOUND + ", predicates: {P: {}}", "missing-key", "predicates"),
        (SOUND + ", predicate: {relationship: R}", "missing-key", "predicate"),
        (SOUND + ", predicate: {relationship: X}", "unknown-relationship", "X"),
        (SOUND + ", predicate: {relationship: R, property: n}", "type-mismatch", "n}"),
        (ONE_TYPE + ", predicates: {A_B: {}, ab: {}}", "duplicate-name", "ab"),
        (ONE_TYPE + ", predicates: {A: {}, B: {aliases: a}}", "duplicate-name", "a}"),
        (ONE_TYPE + ", predicates: {A: {aliases: [_]}}", "invalid-name", "_]"),
    ],
)
def test_each_fault_gets_one_diagnostic(tmp_path, section, code, place):
    [found] = diagnostics(tmp_path, f"{GRAPH}{{{section}}}")
    assert found.code == code
    assert found.position.source_line[found.position.column - 1 :].startswith(place)


def test_what_needs_temporal_says_so(tmp_path):
    assert diagnostics(tmp_path, f"{GRAPH}{{{ONE_TYPE}}}") == []
    named = GRAPH.replace("[read, write]", "[end_fact]")
    [found] = diagnostics(tmp_path, f"{named}{{{SOUND}}}")
    assert "temporal.valid_to" in found.message
    [found] = diagnostics(tmp_path, TYPED.replace("KNOWS: {", "KNOWS: {aliases: x, "))
    assert (found.severity, found.code) == ("warning", "unused-key")


def test_other_packages_carry_none_of_it():
    files = {path.stem for path in folder_of(shop()).rglob("*.py")}
    assert files.isdisjoint({"fact_hooks", "facts", "dated_traversal", "entities"})
    assert "as_of" not in str(shop().all_tool_specs(format="openai"))


@pytest.mark.parametrize("built", [typed, graphiti])
def test_the_checker_accepts_the_statements(built):
    folder = folder_of(built())
    schema = checker_schema(compile_manifest(folder.with_suffix(".yaml")).graph)
    for tool in ("factual_qa", "end_fact"):
        for name, cypher in Statements(folder / f"tools/{tool}.py").by_name.items():
            assert not analyze(cypher, schema).problems, name


@pytest.mark.parametrize("address", ["cypher25"], indirect=True)
def test_cypher_25(connect):
    graph = connect(typed())
    fill_typed(graph)
    assert len(graph.factual_qa("robotics")) == len(graph.factual_qa("acr")) == 5
    assert "Birch Bank" in graph.call("factual_qa", {"entity": "Brich"}).text
    assert len(graph.end_fact("acr", "launched", "orbit")) == 1
    assert graph.find_path("Product", {"sku": 1}, "Product", {"sku": 2}) == []


ODD = """
nodes:
  "Odd `one'": {properties: {"full name": string, type: list<string>}}
relationships:
  "is 'near'":
    from: "Odd `one'"
    to: "Odd `one'"
    properties: {from: local_datetime, to: local_datetime, r: string, "a b": list<integer>, id: string}
temporal:
  entity: {label: "Odd `one'", name: full name, aliases: type}
  valid_from: from
  valid_to: to
  show: [r, a b, id]
generate: [factual_qa, end_fact, create_node, create_relationship]
"""


def test_odd_names(connect):
    graph = connect(package(ODD))
    for name in ("Ab", "Cd"):
        graph.create_node("Odd `one'", {"full name": name, "type": [f"{name} 2"]})
    properties = {"from": "2017-01-01T10:00", "r": "x", "a b": [1]}
    ends = ({"full name": "Ab"}, {"full name": "Cd"})
    graph.create_relationship("is 'near'", *ends, properties=properties)
    graph.end_fact("ab 2", "IS 'NEAR'", "cd 2", date="2018-01-01T02:00+02:00")
    [row] = graph.call("factual_qa", {"entity": "CD 2"}).rows
    assert list(row.values()) == [
        *("Ab", "is 'near'", "Cd", "2017-01-01T10:00:00", "2018-01-01T00:00:00"),
        *("x", [1], None),
    ]


def test_the_earnings_example(tmp_path):
    skipped = shutil.ignore_patterns("earnings_tools")
    folder = shutil.copytree(ROOT / "examples/earnings", tmp_path / "e", ignore=skipped)
    manifest, output = folder / "schema.yaml", folder / "earnings_tools"
    assert main(["build", str(manifest), "-o", str(output)]) == 0
    environment = os.environ | {"PYTHONUTF8": "1"}
    command = [sys.executable, folder / "ask.py"]
    text = subprocess.check_output(command, encoding="utf-8", env=environment)
    assert "3. Veltrix Devices – LAUNCHED – Osprey server chip" in text
    assert text.count("=== Veltrix Devices · ") == 2 and "Error" not in text
    page = (ROOT / "docs/temporal.md").read_text(encoding="utf-8")
    call, shown = re.search(r"(graph.call.*)\n```\n\n```\n([^`]*)", page).groups()
    opening = "import ask; graph = ask.earnings_tools.connect(':memory:')"
    command = [sys.executable, "-c", f"{opening}; ask.fill(graph); print({call})"]
    assert shown == subprocess.check_output(
        command, encoding="utf-8", env=environment, cwd=folder
    )
    assert "DEVELOPED - The subject's" in (output / "specs/prompt.txt").read_text()
