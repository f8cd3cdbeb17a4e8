import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from kggen.cli import main
from kggen.compiler import compile_manifest
from kggen.editor_schema import manifest_schema

ROOT = Path(__file__).parent.parent
VALIDATOR = jsonschema.Draft202012Validator(manifest_schema())

SHORT_FORMS = """
name: 2024
instructions:
nodes:
  Empty:
  Person:
    key: name
    description: true
    properties:
      name: STRING
      loose:
      born: {type: int, minimum: "1800", index: by_birth, required: "yes"}
      tame: {type: string, enum: [yes, no, null], default: no}
  Seat: {key: [a, 2], properties: {a: str, "2": "list[int]"}}
relationships:
  KNOWS: {from: Person, to: Person, aliases: met, properties: {since: date}}
  SITS: {pairs: [[Person, Seat]], properties: }
temporal:
  entity: {label: Person}
  valid_from: since
generate: read
limits: {max_rows: "50", timeout_s: 0.5}
tools:
  - name: one
    cypher: RETURN $x AS x
    ignore: unknown-label
    limits:
    parameters:
      properties: {x: {type: [integer, null]}}
toolsets: {small: one}
"""


def test_the_committed_copy_is_current(capsys):
    assert main(["schema"]) == 0
    committed = (ROOT / "docs/manifest.schema.json").read_text(encoding="utf-8")
    assert (
        capsys.readouterr().out == committed
    ), "run: kggen schema > docs/manifest.schema.json"
    VALIDATOR.check_schema(json.loads(committed))


def test_it_accepts_every_short_form(tmp_path):
    path = tmp_path / "schema.yaml"
    path.write_text(SHORT_FORMS)
    assert [
        d.message for d in compile_manifest(path).diagnostics if d.severity == "error"
    ] == []
    VALIDATOR.validate(yaml.safe_load(SHORT_FORMS))


def test_it_accepts_the_projects_own_manifests():
    for path in [*ROOT.glob("examples/**/*.yaml"), *ROOT.glob("tests/**/*.yaml")]:
        if compile_manifest(path).ok:
            data = yaml.safe_load(path.read_text(encoding="utf-8-sig"))
            VALIDATOR.validate(json.loads(json.dumps(data, default=str)))


@pytest.mark.parametrize(
    "text",
    [
        "node: {}",
        "nodes: [Person]",
        "nodes: {A: {properties: {x: {tpye: string}}}}",
        "nodes: {A: {properties: {x: {required: perhaps}}}}",
        "limits: {max_rows: 0}",
        "limits: {max_rows: many}",
        "tools: [{name: t, parameters: {type: text}}]",
    ],
)
def test_it_refuses_mistakes(text):
    assert not VALIDATOR.is_valid(yaml.safe_load(text))
