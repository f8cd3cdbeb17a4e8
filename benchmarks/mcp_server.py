"""The MCP server over stdio, against Toolbox and mcp-neo4j-cypher on the same statement."""

import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from benchmarks import big_graph
from benchmarks.support import (
    Figure,
    built,
    interleaved,
    peer,
    times_faster,
    times_slower,
    tokens,
    workspace,
)

CYPHER = """\
MATCH (p:Person) WHERE p.born = $born
RETURN p.name AS name, p.born AS born, p.city AS city, p.job AS job,
       p.height AS height, p.active AS active
LIMIT $count
"""
ROWS = (1, 25, 200)
CALLS_FOR_MEMORY = 20_000
FLAT_MB = 2

Ask = Callable[[int], Any]


class Session:
    """The least that a client can be, so that the time is the server's."""

    def __init__(self, *command: object) -> None:
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=workspace(),
        )
        self._ids = count()
        self.request(
            "initialize",
            protocolVersion="2025-06-18",
            capabilities={},
            clientInfo={"name": "benchmark", "version": "1"},
        )
        self._send(method="notifications/initialized")

    def request(self, method: str, **params: Any) -> Any:
        assert self.process.stdout
        self._send(id=next(self._ids), method=method, params=params)
        while "id" not in (reply := json.loads(self.process.stdout.readline())):
            pass
        if "error" in reply or reply["result"].get("isError"):
            raise RuntimeError(reply)
        return reply["result"]

    def people(self, rows: int) -> Any:
        return self.request("tools/call", name="people", arguments=_arguments(rows))

    def raw_people(self, rows: int) -> Any:
        arguments = {"query": CYPHER, "params": _arguments(rows)}
        return self.request("tools/call", name="read_neo4j_cypher", arguments=arguments)

    def resident_mb(self) -> float:
        command = ["ps", "-o", "rss=", "-p", str(self.process.pid)]
        return int(subprocess.check_output(command)) / 1024

    def close(self) -> None:
        self.process.terminate()
        self.process.communicate()

    def _send(self, **message: Any) -> None:
        assert self.process.stdin
        line = json.dumps({"jsonrpc": "2.0", **message}) + "\n"
        self.process.stdin.write(line.encode())
        self.process.stdin.flush()


def _arguments(rows: int) -> dict[str, int]:
    return {"born": 1970, "count": rows}


def start_ours(uri: str) -> Session:
    tool = {"name": "people", "description": "People by year.", "cypher": CYPHER}
    manifest = yaml.safe_load(big_graph.MANIFEST) | {"generate": [], "tools": [tool]}
    built("served_tools", yaml.safe_dump(manifest))
    return Session(sys.executable, "-m", "served_tools", "serve", "--db", uri)


def start_toolbox(uri: str) -> Session:
    source = {"kind": "neo4j", "uri": uri, "user": "neo4j", "password": "unused"}
    tool = {
        "kind": "neo4j-cypher",
        "source": "graph",
        "description": "People by year.",
        "statement": CYPHER,
        "parameters": [
            {"name": name, "type": "integer", "description": name}
            for name in _arguments(1)
        ],
    }
    config = workspace() / "toolbox.yaml"
    config.write_text(
        yaml.safe_dump({"sources": {"graph": source}, "tools": {"people": tool}})
    )
    program = _program("toolbox-server", "1.15.0")
    quiet = ("--disable-version-check", "--disable-reload")
    return Session(program, "--config", config, "--stdio", *quiet)


def start_labs(uri: str) -> Session:
    login = ("--username", "neo4j", "--password", "unused")
    return Session(_program("mcp-neo4j-cypher", "0.6.0"), "--db-url", uri, *login)


def _program(name: str, version: str) -> Path:
    return peer(name, [f"{name}=={version}"]) / name


def _text(result: Any, rows: int) -> str:
    text = "\n".join(block["text"] for block in result["content"])
    if text.count('"Person ') != rows:
        raise RuntimeError(f"expected {rows} rows, got: {text[:300]}")
    return text


def _speed(rows: int, ours: Ask, toolbox: Ask, labs: Ask) -> list[Figure]:
    work = f"MCP call, {rows} row(s), against"
    for side in (ours, toolbox, labs):
        _text(side(rows), rows)
    sides = partial(ours, rows), partial(toolbox, rows)
    mine, theirs = interleaved(*sides, rounds=1000, warm_up=200)
    against_toolbox = times_slower(
        f"{work} Toolbox", mine, theirs, 3 if rows == 1 else 1
    )
    if rows == 25:
        against_toolbox = Figure(*against_toolbox[:2])
    mine, theirs = interleaved(sides[0], partial(labs, rows), rounds=200, warm_up=20)
    return [against_toolbox, times_faster(f"{work} mcp-neo4j-cypher", mine, theirs, 8)]


def _tokens(rows: int, *sides: Ask) -> Figure:
    mine, theirs = (tokens(_text(side(rows), rows)) for side in sides)
    work = f"Text of {rows} row(s), against Toolbox"
    return times_slower(work, mine, theirs, 0.6, "tokens")


def _memory(ours: Session) -> Figure:
    before = ours.resident_mb()
    for _ in range(CALLS_FOR_MEMORY):
        ours.people(25)
    after = ours.resident_mb()
    return Figure(
        f"MCP server's memory over {CALLS_FOR_MEMORY:,} calls",
        f"{before:.1f} MB, then {after:.1f} MB",
        f"grows less than {FLAT_MB} MB",
        after - before < FLAT_MB,
    )


def measure() -> list[Figure]:
    uri = big_graph.filled_neo4j()
    with ExitStack() as stack:
        ours, toolbox, labs = (
            stack.enter_context(closing(start(uri)))
            for start in (start_ours, start_toolbox, start_labs)
        )
        # The long run comes first, so that it also warms the database for everyone.
        for rows in ROWS * 100:
            ours.people(rows)
        figures = [_memory(ours)]
        for rows in ROWS:
            figures += _speed(rows, ours.people, toolbox.people, labs.raw_people)
        return figures + [_tokens(n, ours.people, toolbox.people) for n in ROWS]
