import json
import os
import subprocess
import sys
from importlib import import_module

import pytest

from tests.agents.library import OF_OWNER_7, library
from tests.agents.servers import TOKEN, command, environment
from tests.support.packages import package

LOOSE = """
tools:
  - name: echo
    description: A bound value of no known type.
    bound: [who]
    cypher: RETURN $who AS who
  - name: widening
    description: A bound value that may be null.
    bound: [tenant]
    cypher: RETURN $tenant IS NULL OR $tenant = 1 AS allowed
"""


@pytest.fixture
def run(monkeypatch, capsys):
    """The command line, in this process, for commands that end before they serve."""
    for name in ("NEO4J_URI", "NEO4J_USERNAME", "NEO4J_DATABASE", "MCP_BEARER_TOKEN"):
        monkeypatch.delenv(name, raising=False)

    def main(*arguments, tools=None):
        name = (tools or library()).__name__
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        status = import_module(f"{name}._runtime.command_line").main(name)
        return status, "".join(capsys.readouterr())

    return main


def test_a_server_says_at_once_what_it_has_to_be_bound_to():
    started = subprocess.run(
        command("serve", "--db", ":memory:"),
        env=environment(),
        input=b"",
        capture_output=True,
        check=False,
    )
    assert (started.returncode, started.stdout) == (1, b"")
    assert started.stderr.strip() == b"error: my_books needs --bind owner=VALUE"


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--bind", "owner=seven"], "--bind owner: expected a whole number"),
        (["--bind", "owner="], "--bind owner has no value"),
        (["--bind", "ownr=7"], 'Did you mean "owner"'),
        (["--toolset", "writer"], "there is no toolset"),
        (["--hook", "embd=os:getcwd"], 'Did you mean "embed"'),
        (["--hook", "embed=os:nothing"], "cannot load os:nothing"),
        (["--hook", "embed=os"], "expected MODULE:FUNCTION"),
    ],
)
def test_wrong_graph_options_are_named(options, complaint, run):
    status, said = run("call", "my_books", "--db", ":memory:", *options)
    assert status == 1
    assert complaint in said


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--http", "--host", "0.0.0.0"], "needs a bearer token"),
        (["--http", "--host", "::"], "needs a bearer token"),
        (["--http", "--host", "graph.example"], "needs a bearer token"),
        (["--http", "--allow-host", "graph.example"], "needs a bearer token"),
        (["--http", "--port", "70000"], "--port must be"),
        (["--port", "9000"], "need --http"),
        ([], "no database is named"),
    ],
)
def test_wrong_server_options_are_named(options, complaint, run):
    status, said = run("serve", "--print-config", *options)
    assert status == 1
    assert complaint in said


def test_bound_text_is_read_by_its_type_or_else_as_json(run, store):
    def call(name, binding):
        options = ("--db", ":memory:", "--bind", binding)
        return run("call", name, *options, tools=package(LOOSE))[1].splitlines()[-1]

    said = run("call", "my_books", "--db", store, "--bind", "owner=7")
    assert said == (0, OF_OWNER_7 + "\n")
    values = [call("echo", f"who={text}") for text in ("7", '"7"', "007", "a=b")]
    assert values == ["7", '"7"', '"007"', '"a=b"']
    assert call("widening", "tenant=2") == "false"
    assert call("widening", "tenant=null") == "error: --bind tenant has no value"


def test_a_printed_configuration_holds_no_secret(run, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "hunter2")
    monkeypatch.setenv("MCP_BEARER_TOKEN", TOKEN)
    address = "neo4j://ann:hun@ter2@db.example:7687"
    _, local = run("serve", "--db", address, "--read-only", "--print-config", "vscode")
    _, remote = run("serve", "--http", "--port", 9000, "--print-config")

    [entry] = json.loads(local)["servers"].values()
    assert entry["args"][2:] == [
        "serve",
        "--db",
        "neo4j://db.example:7687",
        "--read-only",
    ]
    assert entry["env"]["NEO4J_USERNAME"] == "ann"
    [entry] = json.loads(remote)["mcpServers"].values()
    assert entry["url"] == "http://127.0.0.1:9000/mcp"
    assert "ter2" not in local
    assert TOKEN not in remote


def test_annotations_follow_the_statements():
    hints = {
        spec["name"]: spec["annotations"] for spec in library().all_tool_specs("mcp")
    }
    assert hints["details"] == {"readOnlyHint": True, "openWorldHint": False}
    assert [hints[n]["destructiveHint"] for n in ("burn", "create_node")] == [
        True,
        False,
    ]


def test_a_printed_configuration_keeps_the_chosen_source_root(run, monkeypatch):
    variable = f"{library().__name__.upper()}_SOURCE_ROOT"
    monkeypatch.setenv(variable, "public")
    _, printed = run("serve", "--db", ":memory:", "--print-config")
    [entry] = json.loads(printed)["mcpServers"].values()
    assert entry["env"][variable] == os.path.abspath("public")
